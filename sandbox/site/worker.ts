/** One temporary WordPress site. The top page commands it, and the service worker brings it requests. */

import { type HTTPMethod, type PHP, PHPRequestHandler, PHPResponse } from '@php-wasm/universal';
import { expose } from 'comlink';
import { fetchOk } from '../download.js';
import { DOCUMENT_ROOT, type SiteRequest, type SiteResponse, SQLITE_FOLDER } from '../layout.js';
import activateScript from '../php/activate.php';
import installScript from '../php/install.php';
import loginScript from '../php/login.php';
import mustUsePlugin from '../php/sandbox.php';
import wpConfig from '../php/wp-config.php';
import type { Plugin } from '../plugins/plugin.js';
import { CookieJar } from './cookies.js';
import { startPhp, writeFiles } from './runtime.js';

export type SiteEvent =
  | { type: 'installing' }
  | { type: 'user'; user: string | null }
  | { type: 'fatal'; url: string; message: string }
  /** A plugin's files were replaced, so earlier fatal errors may be out of date. */
  | { type: 'replaced' }
  /** A navigation was answered with a download or no content, so no page will load. */
  | { type: 'stayed' };

export interface Versions {
  wordpress: string;
  php: string;
}

/** Plugins print what they like, so a command's answer comes back in a file. */
const RESULT_FILE = '/tmp/toolhoist-result.json';

export class Site {
  #php!: PHP;
  #handler!: PHPRequestHandler;
  #siteUrl!: URL;
  #emit!: (event: SiteEvent) => void;
  #cookies = new CookieJar();
  #queue: Promise<unknown> = Promise.resolve();

  async boot(siteUrl: string, hostOrigin: string, emit: (event: SiteEvent) => void): Promise<Versions> {
    this.#siteUrl = new URL(siteUrl);
    this.#emit = emit;
    const scope = this.#siteUrl.pathname;
    const [php, adminScript] = await Promise.all([
      startPhp(siteUrl),
      fetchOk('admin.js').then((response) => response.text()),
      // The service worker learns from this lock that the site is still there.
      new Promise((held) => navigator.locks.request(scope, (lock) => new Promise(() => held(lock)))),
    ]);
    this.#php = php;
    emit({ type: 'installing' });

    const sqlite = `${DOCUMENT_ROOT}/${SQLITE_FOLDER}`;
    const dropIn = php.readFileAsText(`${sqlite}/db.copy`).replace('{SQLITE_IMPLEMENTATION_FOLDER_PATH}', sqlite);
    writeFiles(php, DOCUMENT_ROOT, [
      ['wp-config.php', wpConfig],
      ['wp-content/db.php', dropIn],
      ['wp-content/mu-plugins/sandbox.php', mustUsePlugin],
      ['wp-content/mu-plugins/sandbox.js', adminScript],
    ]);
    php.defineConstant('WP_HOME', siteUrl.slice(0, -1));
    php.defineConstant('TOOLHOIST_ALLOWED_HOSTS', hostOrigin);
    this.#handler = new PHPRequestHandler({
      php,
      documentRoot: DOCUMENT_ROOT,
      absoluteUrl: siteUrl,
      cookieStore: false,
      getFileNotFoundAction: () => ({ type: 'internal-redirect', uri: '/index.php' }),
    });
    const versions = await this.#command<Versions>(installScript);

    new BroadcastChannel(scope).onmessage = async ({ data: request }: MessageEvent<SiteRequest>) => {
      const response = await this.#inTurn(() => this.#respond(request));
      const replies = new BroadcastChannel(request.replyTo);
      replies.postMessage(response);
      replies.close();
    };
    return versions;
  }

  /** Replaces the plugin's files and activates it. Rejects with PHP's or WordPress's own message. */
  install({ slug, main, files }: Plugin): Promise<void> {
    return this.#inTurn(async () => {
      const folder = `${DOCUMENT_ROOT}/wp-content/plugins/${slug}`;
      if (this.#php.isDir(folder)) this.#php.rmdir(folder);
      writeFiles(this.#php, folder, files);
      this.#emit({ type: 'replaced' });
      const failure = await this.#command<string | null>(activateScript, { TOOLHOIST_PLUGIN: `${slug}/${main}` });
      if (failure) throw new Error(failure);
    });
  }

  /** Resolves with the user who is then logged in. */
  login(asAdministrator: boolean): Promise<string | null> {
    return this.#inTurn(async () => {
      this.#cookies.clear();
      if (asAdministrator) this.#cookies.remember(await this.#command<string[]>(loginScript));
      return this.#cookies.user;
    });
  }

  /** There is one PHP process. */
  #inTurn<Result>(task: () => Promise<Result>): Promise<Result> {
    const result = this.#queue.then(task);
    this.#queue = result.catch(() => {});
    return result;
  }

  async #command<Result>(code: string, variables: Record<string, string> = {}): Promise<Result> {
    this.#php.writeFile(RESULT_FILE, '');
    const response = await PHPResponse.fromStreamedResponse(
      await this.#php.runStream({
        code,
        relativeUri: `${this.#siteUrl.pathname}wp-admin/plugins.php`,
        headers: { host: this.#siteUrl.host },
        $_SERVER: { ...variables, TOOLHOIST_RESULT: RESULT_FILE, REMOTE_ADDR: '127.0.0.1' },
      }),
    );
    const [fatal, result] = [readLog(response.errors), this.#php.readFileAsText(RESULT_FILE)];
    if (fatal || !result) throw new Error(fatal ?? `PHP stopped early: ${textOf(response.text).slice(-500)}`);
    return JSON.parse(result);
  }

  async #respond({ url, method, headers, body, withCookies, isNavigation }: SiteRequest): Promise<SiteResponse> {
    const user = this.#cookies.user;
    const response = await this.#handler
      .request({
        url,
        method: method as HTTPMethod,
        headers: { 'user-agent': navigator.userAgent, ...headers, cookie: withCookies ? this.#cookies.header : '' },
        body: body.length > 0 ? body : undefined,
      })
      .catch((error) =>
        error instanceof URIError
          ? PHPResponse.forHttpCode(400)
          : new PHPResponse(500, {}, new Uint8Array(), `PHP Fatal error: PHP crashed: ${error?.message}`),
      );
    if (withCookies) this.#cookies.remember(response.headers['set-cookie']);
    if (this.#cookies.user !== user) this.#emit({ type: 'user', user: this.#cookies.user });
    const fatal = readLog(response.errors);
    if (fatal) this.#emit({ type: 'fatal', url, message: fatal });
    const isDownload = response.headers['content-disposition']?.[0]?.startsWith('attachment');
    if (isNavigation && (isDownload || response.httpStatusCode === 204)) this.#emit({ type: 'stayed' });

    // A made-up response has no address for the browser to resolve a redirect against.
    const resolved = (name: string, value: string) => (name === 'location' && URL.parse(value, url)?.href) || value;
    return {
      status: response.httpStatusCode,
      headers: Object.entries(response.headers).flatMap(([name, values]) =>
        values.map((value): [string, string] => [name, resolved(name, value).replace(/[^\0-\xff]+/g, encodeURI)]),
      ),
      body: response.bytes as Uint8Array<ArrayBuffer>,
    };
  }
}

/** Passes PHP's log on to the console, and returns the fatal error in it. */
function readLog(log: string): string | undefined {
  if (log) console.warn(log);
  const fatal = /PHP (?:Fatal|Parse) error: +(.*?)(?=\n(?:\[.*?\] )?PHP |$)/s.exec(log)?.[1];
  return fatal?.replaceAll(`${DOCUMENT_ROOT}/`, '').trim();
}

function textOf(html: string): string {
  return html
    .replace(/<style.*?<\/style>|<[^>]*>/gs, ' ')
    .replace(/\s+/g, ' ')
    .trim();
}

addEventListener('message', ({ ports: [port] }) => expose(new Site(), port), { once: true });
