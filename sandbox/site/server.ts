/** The web server: files as they are, scripts through PHP, and every other path to WordPress's `index.php`. */

import type { HTTPMethod } from '@php-wasm/universal';
import { strToU8 } from 'fflate';
import { DOCUMENT_ROOT, PLUGINS_FOLDER, type SiteRequest, type SiteResponse } from '../layout.js';
import type { Manifest } from '../manifest.js';
import { mayBeLeftOut } from '../plugins/selection.js';
import { joinBytes } from './image.js';
import type { WordPress } from './wordpress.js';

/** Both are relative to WordPress's folder. */
export interface Script {
  file: string;
  pathInfo?: string;
}

const text = (status: number, message: string, ...headers: [string, string][]): SiteResponse => ({
  status,
  headers: [['content-type', 'text/plain; charset=UTF-8'], ...headers],
  body: strToU8(message) as Uint8Array<ArrayBuffer>,
});

/** A site is only ever seen in its hosts' frames, so what a plugin says against framing gives way to those. */
function framableBy(hosts: string[], headers: Record<string, string[]>): Record<string, string[]> {
  const policies = headers['content-security-policy'] ?? [];
  const rest = policies.map((policy) => policy.replace(/frame-ancestors[^;,]*/gi, ''));
  if (!headers['x-frame-options'] && rest.join() === policies.join()) return headers;
  // Browsers ignore X-Frame-Options beside this.
  return { ...headers, 'content-security-policy': [`frame-ancestors 'self' ${hosts.join(' ')}`, ...rest] };
}

export class Server {
  constructor(
    readonly wordpress: WordPress,
    readonly manifest: Pick<Manifest, 'packed' | 'hosts'>,
  ) {}

  /** The answer where PHP is not needed, or else the script that gives it. */
  route(request: SiteRequest): SiteResponse | Script {
    const { php } = this.wordpress.runtime;
    const url = new URL(request.url);
    const path = this.#pathOf(url);
    if (path === undefined) return text(400, 'Bad Request');
    // As Apache does, which is what keeps the database private.
    if (/(^|\/)\.ht/.test(path)) return text(403, 'Forbidden');
    const isFile = (file: string) => php.isFile(`${DOCUMENT_ROOT}/${file}`);

    if (php.isDir(`${DOCUMENT_ROOT}/${path}`) && !url.pathname.endsWith('/')) {
      return text(301, '', ['location', `${url.origin}${url.pathname}/${url.search}`]);
    }
    const isFolder = url.pathname.endsWith('/');
    const file = (isFolder ? [`${path}index.php`, `${path}index.html`] : [path]).find(isFile);
    if (file) return file.endsWith('.php') ? { file } : this.#send(file, request.method);
    const [, script, pathInfo] = /^(.*?\.php)(\/.*)$/s.exec(path) ?? [];
    if (script && isFile(script)) return { file: script, pathInfo };

    if (path.startsWith(`${PLUGINS_FOLDER}/`) && mayBeLeftOut(path)) {
      const message = `${path} is not in the sandbox, which leaves out hidden files, secrets and the npm packages that no PHP file names.`;
      this.wordpress.onLog([{ level: 'unsupported', message, url: request.url }]);
    }
    return { file: 'index.php' };
  }

  async run({ file, pathInfo }: Script, request: SiteRequest, cookie: string): Promise<SiteResponse> {
    const { method, body } = request;
    const url = new URL(request.url);
    const scriptName = this.wordpress.url.pathname + file;
    const isRead = method === 'GET' || method === 'HEAD';
    // The browser adds these after the service worker has seen the request.
    const headers = {
      'user-agent': navigator.userAgent,
      'accept-language': navigator.languages.join(','),
      ...(!isRead && { origin: url.origin, 'content-length': String(body.length) }),
      ...request.headers,
      ...(cookie && { cookie }),
    };
    const $_SERVER = {
      REQUEST_URI: url.pathname + url.search,
      QUERY_STRING: url.search.slice(1),
      SCRIPT_NAME: scriptName,
      SCRIPT_FILENAME: `${DOCUMENT_ROOT}/${file}`,
      PHP_SELF: scriptName + (pathInfo ?? ''),
      ...(pathInfo && { PATH_INFO: pathInfo }),
    };
    const { response, fatal } = await this.wordpress.run(
      {
        scriptPath: $_SERVER.SCRIPT_FILENAME,
        relativeUri: $_SERVER.REQUEST_URI,
        method: method as HTTPMethod,
        body: body.length > 0 ? body : undefined,
        headers,
        $_SERVER,
      },
      request.url,
    );
    // A made-up response has no address for the browser to resolve a redirect against.
    const resolved = (name: string, value: string) => (name === 'location' && URL.parse(value, url)?.href) || value;
    return {
      status: fatal && response.bytes.length === 0 ? 500 : response.httpStatusCode,
      // Chromium keeps only the first of a made-up response's repeated headers.
      headers: Object.entries(framableBy(this.manifest.hosts, response.headers)).flatMap(([name, values]) =>
        (name === 'set-cookie' ? values : [values.join(', ')]).map((value): [string, string] => [
          name,
          resolved(name, value).replace(/[^\0-\xff]+/g, encodeURI),
        ]),
      ),
      body: response.bytes as Uint8Array<ArrayBuffer>,
    };
  }

  /** Nothing for a path that no server would take. */
  #pathOf(url: URL): string | undefined {
    try {
      const path = decodeURIComponent(url.pathname.slice(this.wordpress.url.pathname.length));
      return /(^|\/)\.\.(\/|$)|\0/.test(path) ? undefined : path.replace(/^\/+|(?<=\/)\/+/g, '');
    } catch {
      return undefined;
    }
  }

  #send(file: string, method: string): SiteResponse {
    if (!['GET', 'HEAD', 'POST'].includes(method)) return text(405, 'Method Not Allowed', ['allow', 'GET, HEAD, POST']);
    const { php, disk, library } = this.wordpress.runtime;
    const entry = disk.image.get(file);
    const type = library.inferMimeType(file.toLowerCase());
    const headers: [string, string][] = [['content-type', type.startsWith('text/') ? `${type}; charset=UTF-8` : type]];
    if (entry?.kind === 'remote') {
      headers.push(['content-length', String(entry.size)], ['cache-control', 'max-age=86400']);
      return { status: 200, headers, body: { path: entry.source, packed: this.manifest.packed } };
    }
    const body = php.readFileAsBuffer(`${DOCUMENT_ROOT}/${file}`) as Uint8Array<ArrayBuffer>;
    headers.push(['content-length', String(body.length)], ['cache-control', 'no-cache']);
    return { status: 200, headers, body };
  }
}

/** Puts a script first in an HTML document. Anything else is given back as it is. */
export function withScript(response: SiteResponse, tag: string): SiteResponse {
  const { status, headers, body } = response;
  const isPage = headers.some(([name, value]) => name === 'content-type' && value.startsWith('text/html'));
  if (!isPage || !(body instanceof Uint8Array)) return response;
  // One character for each byte. Nothing may come before the doctype.
  const start = new TextDecoder('latin1').decode(body.subarray(0, 8192));
  const opening = /<head(\s[^>]*)?>/i.exec(start) ?? /<!doctype[^>]*>/i.exec(start);
  const at = opening ? opening.index + opening[0].length : 0;
  const page = joinBytes([body.subarray(0, at), strToU8(tag), body.subarray(at)]);
  return { status, headers: headers.filter(([name]) => name !== 'content-length'), body: page };
}
