import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { delimiter, join } from 'node:path';

/** What distributions call their own builds, of which Playwright knows nothing. */
const COMMANDS = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable'];
/** Chrome, Edge, and Playwright's own download. */
const CHANNELS = ['chrome', 'msedge', 'chromium'];

export const WEBMCP_FLAG = '--enable-features=WebMCP';

/** Chromium reads only its last `--disable-features`, so ours repeats Playwright's. A test compares the two. */
const DISABLED_BY_PLAYWRIGHT = [
  'AimEnabled',
  'AvoidCorsURLLoaderRestartOnRedirect',
  'AvoidUnnecessaryBeforeUnloadCheckSync',
  'DestroyProfileOnBrowserClose',
  'HttpsFirstBalancedModeAutoEnable',
  'HttpsUpgrades',
  'LensOverlay',
  'MediaRouter',
  'NetworkTimeServiceQuerying',
  'OptimizationHints',
  'PaintHolding',
  'PreconnectToSearch',
  'SuppressFullscreenFromUnfocusedView',
  'TcpPortRandomizationWin',
  'ThirdPartyStoragePartitioning',
  'msEdgeUpdateLaunchServicesPreferredVersion',
  'msForceBrowserSignIn',
];

/** Even when headless, Chromium loads its address bar's menu as a web page for each window, in half a second. */
export const PLAIN_WINDOW_FLAG = `--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,${DISABLED_BY_PLAYWRIGHT}`;

function onPath(): string | undefined {
  const folders = (process.env.PATH ?? '').split(delimiter);
  return COMMANDS.flatMap((command) => folders.map((folder) => join(folder, command))).find(existsSync);
}

/** Playwright's public API tells a channel's place only by starting it. Its version is pinned, and a test asks this. */
function ofChannel(): string | undefined {
  const { registry } = createRequire(import.meta.url)('playwright-core/lib/coreBundle').registry;
  const paths: (string | undefined)[] = CHANNELS.map((channel) => registry.findExecutable(channel).executablePath());
  return paths.find((path) => path && existsSync(path));
}

export function findChromium(): string {
  const found = process.env.TOOLHOIST_CHROMIUM || (onPath() ?? ofChannel());
  if (found) return found;
  throw new Error(
    'No Chrome, Edge or Chromium was found. Install one, as `npx playwright-core install chromium` does, ' +
      'or set TOOLHOIST_CHROMIUM to its path.',
  );
}
