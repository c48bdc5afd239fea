import type { Frame, Page } from '@playwright/test';
import { callForText, listedNames } from '../support/agent.js';
import { Origin } from '../support/web.js';

const PAGE = '<!doctype html><title>Host</title><body style="margin: 0">';

/** A host page on an origin of its own. As `localhost` it is same-site with WordPress; as 127.0.0.1, cross-site. */
export async function startHost() {
  const server = await Origin.start('localhost');
  server.serve(PAGE, { path: '/' });
  return { origin: server.url, crossSite: server.url.replace('localhost', '127.0.0.1'), close: () => server.close() };
}

/** What an agent sees of a page, through the browser's own WebMCP. */
export class Agent {
  constructor(readonly page: Page) {}

  /** Sorted, with any duplicates. */
  async names(pattern = /./): Promise<string[]> {
    return (await listedNames(this.page)).filter((name) => pattern.test(name));
  }

  async call(name: string, input: object = {}): Promise<any> {
    const text = await callForText(this.page, name, input);
    try {
      return JSON.parse(text);
    } catch {
      return text;
    }
  }
}

/** WordPress in a frame, with the proxy attached. The page offers what the sandbox's does, as `window.toolhoist`. */
export class Embedded extends Agent {
  constructor(
    page: Page,
    readonly url: string,
  ) {
    super(page);
  }

  static async open(page: Page, host: string, siteUrl: string, options: object = {}): Promise<Embedded> {
    await page.goto(host);
    await page.evaluate(
      async ([siteUrl, options]) => {
        const { attach } = await import('/dist/toolhoist.js');
        const iframe = Object.assign(document.createElement('iframe'), { name: 'wordpress', allow: "tools 'none'" });
        iframe.style.cssText = 'display: block; width: 100vw; height: 100vh; border: 0';
        document.body.append(iframe);
        const proxy = await attach(iframe, { origins: [new URL(siteUrl).origin], builtins: { siteUrl }, ...options });
        const goto = async (path) => {
          iframe.src = siteUrl + path.slice(1);
          await new Promise((loaded) => iframe.addEventListener('load', loaded, { once: true }));
          await proxy.settled();
        };
        window.toolhoist = { proxy, goto };
      },
      [siteUrl, options] as const,
    );
    return new Embedded(page, siteUrl);
  }

  get frame(): Frame {
    return this.page.frame('wordpress') as Frame;
  }

  goto(path: string): Promise<void> {
    return this.page.evaluate(async (path) => (await window.toolhoist).goto(path), path);
  }

  /** Every offered tool, dropped ones too. */
  tools(): Promise<any[]> {
    return this.page.evaluate(async () => (await window.toolhoist).proxy.tools);
  }

  /** Starts as `user`, or as a visitor, with the probe's switches as given and its count of runs at 0. */
  async start(user: string, path: string, switches: Record<string, string> = {}): Promise<void> {
    await this.goto(`/?${new URLSearchParams({ probe: 'reset', user, to: this.url + path.slice(1), ...switches })}`);
  }

  /** Asks the probe plugin something behind the page's back, as another tab would. */
  probe(action: string, query: Record<string, string> = {}): Promise<any> {
    const url = `${this.url}?${new URLSearchParams({ probe: action, ...query })}`;
    return this.frame.evaluate(async (url) => (await fetch(url)).json(), url);
  }

  /** Calls the frame's half of a built-in, as the guest does. */
  service(name: string, input: object = {}): Promise<any> {
    const given = [name, { siteUrl: this.url, ...input }] as const;
    return this.frame.evaluate(([name, input]) => window[Symbol.for(`toolhoist.${name}`)](input), given);
  }

  /** A REST call through `playground_request`. */
  async rest(route: string, request: object = {}): Promise<{ status: number; json: any }> {
    const reply = await this.call('playground_request', { url: `/wp-json/${route}`, ...request });
    if (reply.isError) throw new Error(reply.error.message);
    return { status: reply.httpStatusCode, json: JSON.parse(reply.text) };
  }

  async logInByForm(user: string, form = this.frame.locator('#loginform')): Promise<void> {
    // The form moves the focus, and clears the password, a moment after it loads.
    await form.evaluate((form: any, user) => {
      form.log.value = user;
      form.pwd.value = 'password';
      form.requestSubmit();
    }, user);
  }
}
