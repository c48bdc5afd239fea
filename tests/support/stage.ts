import { readFileSync } from 'node:fs';
import { test as base, expect, type Frame, type Page } from '@playwright/test';
import { Origin } from './web.js';

export { expect };

/** In every test page: `tool(name, execute?, members?, options?)` registers one. */
const PAGE_HELPERS = `<script>
  window.tool = (name, execute = () => name + ' ran', members, options) =>
    document.modelContext.registerTool({ name, description: 'The tool ' + name, execute, ...members }, options);
  window.sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
  window.never = () => new Promise(() => {});
</script>`;

/** In the top page: what an agent sees and does there. */
const AGENT_HELPERS = `<script>
  window.topTools = async () => (await document.modelContext.getTools()).filter((tool) => (tool.window ?? tool.source) === window);
  window.agentCall = async (name, input = {}, options) =>
    document.modelContext.executeTool((await topTools()).find((tool) => tool.name === name), input, options);
  window.addFrame = (src, attributes = { allow: "tools 'none'" }) =>
    document.body.appendChild(Object.assign(document.createElement('iframe'), attributes, src && { src }));
  WebAssembly.instantiateStreaming = new Proxy(WebAssembly.instantiateStreaming, {
    apply: (...call) => Reflect.apply(...call).then((made) => ((window.wasmMemory = made.instance.exports.memory), made)),
  });
  window.toolChanges = 0;
  document.modelContext?.addEventListener?.('toolchange', () => toolChanges++);
</script>`;

export const script = (code: unknown, argument?: unknown) =>
  code ? `<script>(${code})(${JSON.stringify(argument)?.replaceAll('<', '\\u003c') ?? ''})</script>` : '';

/** Lets a page import the package by name, as the manual does. */
export const importMap = (more: Record<string, string> = {}) => {
  const imports = { toolhoist: '/dist/toolhoist.js', 'toolhoist/element': '/dist/element.js', ...more };
  return `<script type="importmap">${JSON.stringify({ imports })}</script>`;
};

export interface PageOptions {
  on?: Origin;
  /** `false` leaves the guest out, and `null` its `data-hosts`. */
  hosts?: string | null | false;
  /** Markup that comes before the guest. */
  first?: string;
  head?: string;
  body?: string;
  path?: string;
  headers?: Record<string, string>;
  argument?: unknown;
}

/** A top page, a cross-site origin for the embedded site, and an origin that neither of them lists. */
export class Web {
  /** The URL of the W3C polyfill, as a classic script. */
  readonly polyfill: string;

  constructor(
    readonly host: Origin,
    readonly site: Origin,
    readonly foreign: Origin,
  ) {
    const polyfill = new URL('../../node_modules/@w3c/webmcp-polyfill/dist/polyfill.js', import.meta.url);
    this.polyfill = host.serve(readFileSync(polyfill), { path: '/polyfill.js' });
  }

  static async start(): Promise<Web> {
    return new Web(await Origin.start('localhost'), await Origin.start('127.0.0.1'), await Origin.start('127.0.0.1'));
  }

  /** The URL of a page with the guest, which runs `code` in its head. */
  sitePage(
    code?: unknown,
    { on = this.site, hosts = this.host.url, first = '', head = '', body = '', argument, ...rest }: PageOptions = {},
  ): string {
    const guest =
      hosts === false ? '' : `<script src="/dist/guest.js"${hosts === null ? '' : ` data-hosts="${hosts}"`}></script>`;
    return on.serve(
      `<!doctype html><head>${first}${guest}${head}${PAGE_HELPERS}${script(code, argument)}</head><body>${body}`,
      rest,
    );
  }

  /** A page with no code that only frames others. */
  middlePage(urls: string[], on = this.site): string {
    return on.serve(`<!doctype html>${urls.map((url) => `<iframe src="${url}"></iframe>`).join('')}`);
  }

  topPage(head = '', headers = {}): string {
    const load = `<script type="module">import * as toolhoist from '/dist/toolhoist.js'; Object.assign(window, toolhoist)</script>`;
    return this.host.serve(`<!doctype html><head>${head}${PAGE_HELPERS}${AGENT_HELPERS}${load}</head><body>`, {
      headers,
    });
  }

  close(): void {
    for (const origin of [this.host, this.site, this.foreign]) origin.close();
  }
}

/** Drives the top page, where `iframe` and `proxy` are globals. */
export class Stage {
  readonly warnings: string[] = [];

  constructor(
    readonly page: Page,
    readonly web: Web,
  ) {
    page.on('console', (message) => message.type() === 'warning' && this.warnings.push(message.text()));
  }

  async openTop(head?: string): Promise<void> {
    await this.page.goto(this.web.topPage(head));
  }

  /** Frames `url` and attaches. `options` may be a function that makes them in the page. */
  async attach(url: string, options: unknown = {}): Promise<void> {
    if (this.page.url() === 'about:blank') await this.openTop();
    const made = typeof options === 'function' ? `(${options})()` : JSON.stringify(options);
    await this.page.evaluate(`(async () => {
      window.iframe = addFrame(${JSON.stringify(url)});
      window.proxy = await attach(iframe, ${made});
    })()`);
  }

  async open(url: string, options?: unknown): Promise<void> {
    await this.attach(url, options);
    await this.settled();
  }

  settled(): Promise<void> {
    return this.page.evaluate(() => proxy.settled());
  }

  async goto(url: string): Promise<void> {
    await this.page.evaluate((url) => {
      iframe.src = url;
      return proxy.settled();
    }, url);
  }

  frame(url: string): Frame {
    const frame = this.page.frames().find((frame) => frame.url() === url);
    if (!frame) throw new Error(`No frame shows ${url}`);
    return frame;
  }

  /** The names on the top page's own context, sorted. */
  topNames(): Promise<string[]> {
    return this.page.evaluate(async () => (await topTools()).map((tool) => tool.name));
  }

  async expectTop(names: string[]): Promise<void> {
    await expect.poll(() => this.topNames()).toEqual(names.toSorted());
  }

  /** `name: status`, or `name: reason` where there is one. */
  statuses(): Promise<Record<string, string>> {
    return this.page.evaluate(() =>
      Object.fromEntries(proxy.tools.map((tool) => [tool.name, tool.reason ?? tool.status])),
    );
  }

  agentCall(name: string, input: object = {}): Promise<string> {
    return this.page.evaluate(([name, input]) => agentCall(name, input), [name, input]);
  }

  async agentJson(name: string, input?: object): Promise<any> {
    return JSON.parse(await this.agentCall(name, input));
  }

  call(name: string, input?: object): Promise<any> {
    return this.page.evaluate(([name, input]) => proxy.call(name, input), [name, input]);
  }

  records(type: string): Promise<any[]> {
    return this.page.evaluate((type) => proxy.timeline().filter((record) => record.type === type), type);
  }
}

export const failure = (code: string, outcome: string) => ({ isError: true, error: { code, outcome } });

export const test = base.extend<{ stage: Stage; allowedErrors: RegExp }, { web: Web }>({
  web: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
    async ({}, use) => {
      const web = await Web.start();
      await use(web);
      web.close();
    },
    { scope: 'worker' },
  ],
  allowedErrors: [/$^/, { option: true }],
  stage: async ({ page, web, allowedErrors }, use) => {
    const errors: string[] = [];
    page.on('pageerror', (error) => errors.push(`${error.name}: ${error.message}`));
    await use(new Stage(page, web));
    expect(
      errors.filter((error) => !allowedErrors.test(error)),
      'uncaught errors, a wasm panic among them',
    ).toEqual([]);
  },
});

/** A promise that the test resolves with `open()`. */
export function gate() {
  let open: () => void;
  const opened = new Promise<void>((resolve) => (open = resolve));
  return { opened, open };
}
