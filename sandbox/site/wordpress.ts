/** One WordPress on one PHP, and what can be done to it from outside. The CLI prepares sites with this too. */

import type { PHPResponse, PHPRunOptions } from '@php-wasm/universal';
import { strFromU8 } from 'fflate';
import { DOCUMENT_ROOT, PLUGINS_FOLDER, SQLITE_FOLDER } from '../layout.js';
import accountsScript from '../php/accounts.php';
import currentUserScript from '../php/current-user.php';
import installScript from '../php/install.php';
import relocateScript from '../php/relocate.php';
import switchPluginScript from '../php/switch-plugin.php';
import mustUsePlugin from '../php/toolhoist-sandbox.php';
import wpConfig from '../php/wp-config.php';
import type { User } from '../types.js';
import { aMomentAgo, FOLDER, type Layer, layerOf, parentOf } from './image.js';
import { type Complaint, describeFatal, readLog, textOf } from './log.js';
import { CONSTANTS_FILE, type Runtime } from './runtime.js';

export type Constants = Record<string, string | number | boolean | null>;

/** Plugins print what they like, so a command's answer comes back in a file. */
const RESULT_FILE = '/tmp/toolhoist-result.json';
const SNIPPET_FILE = '/tmp/snippet.php';
/** Where `WP_DEBUG_LOG` diverts the log. */
const DEBUG_LOG = 'wp-content/debug.log';

/** What makes a folder of WordPress's software into a site. */
export function configurationLayer(software: Layer): Layer {
  const template = software.get(`${SQLITE_FOLDER}/db.copy`);
  const dropIn = template?.kind === 'file' ? strFromU8(template.bytes) : '';
  const files = {
    'wp-config.php': wpConfig,
    'wp-content/db.php': dropIn.replace('{SQLITE_IMPLEMENTATION_FOLDER_PATH}', `${DOCUMENT_ROOT}/${SQLITE_FOLDER}`),
    'wp-content/mu-plugins/toolhoist-sandbox.php': mustUsePlugin,
  };
  return new Map([...layerOf(Object.entries(files), aMomentAgo()), [PLUGINS_FOLDER, FOLDER]]);
}

export class WordPress {
  /** PHP cannot be interrupted, so a run that never ends can only be noticed from outside. */
  onRun = (_isRunning: boolean, _url?: string) => {};

  /** `url` ends in a slash. */
  constructor(
    readonly runtime: Runtime,
    readonly url: URL,
    public onLog: (complaints: Complaint[]) => void,
  ) {}

  /** In place of any earlier ones. */
  setConstants(constants: Constants): void {
    this.runtime.php.writeFile(CONSTANTS_FILE, JSON.stringify({ ...constants, WP_HOME: this.url.href.slice(0, -1) }));
  }

  /** Never rejects: a crash of PHP is a fatal error like another. `url` names the request in the log. */
  async run(options: PHPRunOptions, url?: string): Promise<{ response: PHPResponse; fatal?: string }> {
    const { php, library } = this.runtime;
    const { host, hostname, port, pathname, protocol } = this.url;
    const isSecure = protocol === 'https:';
    const diverted = this.#debugLog().length;
    let response: PHPResponse;
    let complaints: Complaint[];
    this.onRun(true, url);
    try {
      php.chdir(options.scriptPath ? parentOf(options.scriptPath) : DOCUMENT_ROOT);
      const streamed = await php.runStream({
        relativeUri: pathname,
        protocol: protocol.slice(0, -1),
        ...options,
        headers: { ...options.headers, host },
        $_SERVER: {
          REMOTE_ADDR: '127.0.0.1',
          DOCUMENT_ROOT,
          SERVER_NAME: hostname,
          SERVER_PORT: port || (isSecure ? '443' : '80'),
          ...options.$_SERVER,
          HTTPS: isSecure ? 'on' : '',
        },
      });
      response = await library.PHPResponse.fromStreamedResponse(streamed);
      const log = response.errors + strFromU8(this.#debugLog().subarray(diverted));
      if (log) console.warn(log);
      complaints = readLog(log, url);
    } catch (error) {
      response = library.PHPResponse.forHttpCode(500);
      complaints = [{ level: 'fatal', message: `PHP crashed: ${(error as Error)?.message}`, url }];
    }
    this.onRun(false, url);
    if (complaints.length > 0) this.onLog(complaints);
    return { response, fatal: describeFatal(complaints) };
  }

  async install(): Promise<void> {
    await this.#command(installScript);
  }

  /** Rewrites an earlier address of the site in its database and in `files`. */
  async moveFrom(oldUrl: string, files: string[]): Promise<void> {
    await this.#command(relocateScript, { from: oldUrl, to: this.url.href, files });
  }

  /** `plugin` is a folder, or a file in it. `again` runs the activation hook of a plugin that is already active. */
  async switchPlugin(plugin: string, turn: 'on' | 'off' | 'again'): Promise<void> {
    const { failure } = await this.#command<{ failure: string | null }>(switchPluginScript, { plugin, turn });
    if (failure) throw new Error(failure);
  }

  /** Each name is a user's or a role's, and a role that has no user gets one. Gives the user for the first. */
  async findUsers(names: string[]): Promise<string> {
    return (await this.#accounts({ names })).name;
  }

  /** Gives the `Set-Cookie` headers of a new session, or none if `cookie` is already that user's. */
  async logIn(name: string, cookie: string): Promise<string[]> {
    return (await this.#accounts({ names: [name], logIn: true }, cookie)).cookies;
  }

  async currentUser(cookie: string): Promise<User | null> {
    return (await this.#command<{ user: User | null }>(currentUserScript, {}, cookie)).user;
  }

  async runSnippet(code: string, loadWordPress: boolean, cookie: string): Promise<string> {
    // In a file of its own, so that line numbers and `declare` hold.
    this.runtime.php.writeFile(SNIPPET_FILE, /^\s*<\?(php|=)/i.test(code) ? code.trimStart() : `<?php ${code}`);
    const load = loadWordPress ? `require '${DOCUMENT_ROOT}/wp-load.php';` : '';
    const { response, fatal } = await this.run({
      code: `<?php ${load} require '${SNIPPET_FILE}';`,
      headers: { cookie },
    });
    if (fatal) throw new Error(fatal);
    return response.text;
  }

  async #accounts(input: object, cookie?: string): Promise<{ name: string; cookies: string[] }> {
    const result = await this.#command<{ name: string; cookies: string[]; failure?: string }>(
      accountsScript,
      input,
      cookie,
    );
    if (result.failure) throw new Error(result.failure);
    return result;
  }

  async #command<Result>(code: string, input = {}, cookie = ''): Promise<Result> {
    const { php } = this.runtime;
    php.writeFile(RESULT_FILE, '');
    const script = `${this.url.pathname}wp-admin/plugins.php`;
    const { response, fatal } = await this.run({
      code,
      relativeUri: script,
      headers: { cookie },
      $_SERVER: { PHP_SELF: script, TOOLHOIST_INPUT: JSON.stringify(input), TOOLHOIST_RESULT: RESULT_FILE },
    });
    const result = php.readFileAsText(RESULT_FILE);
    if (fatal || !result) throw new Error(fatal ?? `PHP stopped early: ${textOf(response.text).slice(-500)}`);
    return JSON.parse(result);
  }

  #debugLog(): Uint8Array {
    const entry = this.runtime.disk.image.get(DEBUG_LOG);
    return entry?.kind === 'file' ? entry.bytes : new Uint8Array();
  }
}
