import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';

const COMMANDS = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable'];
const INSTALL_PATHS = [
  '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
  '/Applications/Chromium.app/Contents/MacOS/Chromium',
  'C:\\Program Files\\Google\\Chrome\\Application\\chrome.exe',
];

export const WEBMCP_FLAG = '--enable-features=WebMCP';

export function findChromium(): string {
  const chosen = process.env.TOOLHOIST_CHROMIUM;
  if (chosen) return chosen;
  const folders = (process.env.PATH ?? '').split(delimiter);
  const onPath = COMMANDS.flatMap((command) => folders.map((folder) => join(folder, command)));
  const found = [...onPath, ...INSTALL_PATHS].find(existsSync);
  if (!found) throw new Error('No Chromium or Chrome was found. Install one, or set TOOLHOIST_CHROMIUM to its path.');
  return found;
}
