import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Frame, Page } from '@playwright/test';
import { strToU8, zipSync } from 'fflate';
import { callForText, listedNames } from '../support/agent.js';

export const LIFECYCLE_DEMO = fileURLToPath(new URL('../../dist/wordpress/examples/lifecycle-demo', import.meta.url));
export const BUILTINS = [
  'call_site_tool',
  'get_current_url',
  'list_site_tools',
  'navigate',
  'read_page',
  'request',
].map((name) => `playground_${name}`);

/** Opens the host page and waits for WordPress. */
export async function boot(page: Page, url: string): Promise<Page> {
  await page.goto(url);
  await booted(page);
  return page;
}

export const booted = (page: Page) => page.evaluate(() => window.toolhoist.then(() => {}));

/** Calls a method of `window.toolhoist`. */
export const steer = (page: Page, method: string, ...args: unknown[]) =>
  page.evaluate(async ({ method, args }) => ((await window.toolhoist) as any)[method](...args), { method, args });

export const site = (page: Page) => page.frame('wordpress') as Frame;

/** The names that an agent finds on the top page, the built-ins aside. */
export async function siteTools(page: Page): Promise<string[]> {
  return (await listedNames(page)).filter((name) => !BUILTINS.includes(name));
}

/** Calls a tool as an agent does, through the top page's `modelContext`. */
export async function agentCall(page: Page, name: string, input = {}): Promise<any> {
  return JSON.parse(await callForText(page, name, input));
}

export const pluginPhp = (name: string, code = '') => `<?php\n/**\n * Plugin Name: ${name}\n */\n${code}\n`;

/** A plugin that runs `script` on front-end pages, with `register(name, more)` at hand. */
export function scriptPlugin(name: string, script: string, php = ''): Record<string, string> {
  const enqueue = `wp_enqueue_script('${name}', plugins_url('tools.js', __FILE__), [], '1');`;
  return {
    [`${name}.php`]: pluginPhp(name, `add_action('wp_enqueue_scripts', function () { ${enqueue} });\n${php}`),
    'tools.js': `{
      const register = (name, more) =>
        document.modelContext.registerTool({ name, description: 'A test tool.', execute: (input) => input, ...more });
      ${script}
    }`,
  };
}

export const zipOf = (files: Record<string, string>) =>
  Buffer.from(zipSync(Object.fromEntries(Object.entries(files).map(([path, text]) => [path, strToU8(text)]))));

/** A temporary folder. */
export class Scratch {
  readonly root = mkdtempSync(join(tmpdir(), 'toolhoist-'));

  /** Writes a file, or a folder of files, and returns its path. */
  write(path: string, content: string | Buffer | Record<string, string>): string {
    const target = join(this.root, path);
    if (typeof content === 'string' || Buffer.isBuffer(content)) {
      mkdirSync(dirname(target), { recursive: true });
      writeFileSync(target, content);
    } else {
      for (const [name, text] of Object.entries(content)) this.write(join(path, name), text);
    }
    return target;
  }

  remove(): void {
    rmSync(this.root, { recursive: true, force: true });
  }
}
