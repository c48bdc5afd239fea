import { findChromium, PLAIN_WINDOW_FLAG, WEBMCP_FLAG } from '../../cli/chromium.js';

/** Tests stay offline: only loopback names resolve. */
export const OFFLINE_FLAG = '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1';

export const withoutWebMcp = { executablePath: findChromium(), args: [OFFLINE_FLAG, PLAIN_WINDOW_FLAG] };
export const withWebMcp = { ...withoutWebMcp, args: [...withoutWebMcp.args, WEBMCP_FLAG] };
