import { findChromium, WEBMCP_FLAG } from '../../cli/chromium.js';

/** Tests stay offline: only loopback names resolve. */
export const OFFLINE_FLAG = '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1';

export const withoutWebMcp = { executablePath: findChromium(), args: [OFFLINE_FLAG] };
export const withWebMcp = { executablePath: findChromium(), args: [OFFLINE_FLAG, WEBMCP_FLAG] };
