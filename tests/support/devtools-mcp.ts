import { fileURLToPath } from 'node:url';
import { withWebMcp } from './browser.js';

/** The command that starts chrome-devtools-mcp on the tests' browser, with its own network use turned off. */
export function devtoolsMcpCommand(env: object) {
  const chromeFlags = [...withWebMcp.args, ...(process.getuid?.() === 0 ? ['--no-sandbox'] : [])];
  return {
    command: fileURLToPath(new URL('../../node_modules/.bin/chrome-devtools-mcp', import.meta.url)),
    args: [
      ...['--headless', '--isolated', '--categoryExperimentalWebmcp', '--no-usage-statistics', '--no-performance-crux'],
      `--executablePath=${withWebMcp.executablePath}`,
      ...chromeFlags.map((flag) => `--chromeArg=${flag}`),
    ],
    env: { ...env, CHROME_DEVTOOLS_MCP_NO_UPDATE_CHECKS: '1' },
  };
}
