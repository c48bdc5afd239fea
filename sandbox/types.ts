import type { Options, ToolProxy } from '../crates/host/js/types.js';

/** A user's name or a role, `true` for the administrator, or `false` for a visitor. */
export type Login = string | boolean;

export interface SandboxOptions extends Omit<Options, 'origins' | 'builtins'> {
  /** Where the folder that `toolhoist build` wrote is served. */
  url: string | URL;
  /** The first page, or `false` for none. Default: the tab's last page, else the Blueprint's `landingPage`, else `/`. */
  path?: string | false;
  /** Who a new site starts as. Default: the Blueprint's `login`, else a visitor. */
  login?: Login;
  /** Asked before a page with unsaved changes is left. Default: a dialog. */
  confirmDiscard?: () => boolean | Promise<boolean>;
  onProgress?: (progress: Progress) => void;
  /** Aborting stops the sandbox, or rejects its start. */
  signal?: AbortSignal;
}

export interface Progress {
  stage: 'download' | 'start' | 'page' | 'ready';
  /** The stage in words for people. */
  label: string;
  /** Of the whole start, from 0 to 1. */
  fraction: number;
}

export interface User {
  name: string;
  roles: string[];
}

export interface Versions {
  wordpress: string;
  php: string;
}

/** Something that PHP complained of, or that the sandbox cannot do as a server would. */
export interface LogEntry {
  /** Counts from 1. */
  seq: number;
  level: 'fatal' | 'warning' | 'notice' | 'deprecated' | 'unsupported';
  message: string;
  /** From WordPress's folder, as in `wp-content/plugins/shop/shop.php`. */
  file?: string;
  line?: number;
  /** Where `file` is WordPress's own: the plugin's or theme's code that led there. */
  caller?: { file: string; line: number };
  /** The request. Absent for activation, a Blueprint and `runPhp`. */
  url?: string;
}

export interface Problem {
  title: string;
  detail: string;
  /** The slug of the plugin that could not be installed. */
  plugin?: string;
}

/** Dispatches `change`. */
export interface SandboxState extends EventTarget {
  readonly progress: Progress;
  readonly versions?: Versions;
  /** The names of the plugins that the sandbox installed and activated, by slug. */
  readonly plugins: Readonly<Record<string, string>>;
  readonly landingPage: string;
  /** Within the site. Absent before the first page, and on a page of another site. */
  readonly path?: string;
  readonly canGoBack: boolean;
  readonly canGoForward: boolean;
  readonly loading: boolean;
  /** The name in the login cookie, or null for a visitor. */
  readonly user: string | null;
  /** Fatal errors, and plugins that are not running. */
  readonly problems: Problem[];
  /** The newest 1,000 entries. */
  readonly log: LogEntry[];
  /** For the person at the page: the site is not being kept, or had to start afresh. */
  readonly notice?: string;
}

/**
 * Each method that opens a page resolves once it has loaded and its tools have settled. If the person keeps a page with
 * unsaved changes, it rejects with an `AbortError`, and the user stays the same.
 */
export interface Sandbox {
  readonly proxy: ToolProxy;
  /** Ends in a slash. */
  readonly siteUrl: string;
  readonly state: SandboxState;
  /** `path` is within the site, as in `/wp-admin/`, or is a whole URL of it. */
  goto(path: string): Promise<void>;
  back(): Promise<void>;
  forward(): Promise<void>;
  /** From a page of another site, returns to the last one of this site. */
  reload(): Promise<void>;
  /** Switches user, then opens `path` or reloads, so that no tool of the old user stays. */
  login(who: Login, path?: string): Promise<void>;
  /** Who WordPress takes this tab for. */
  currentUser(): Promise<User | null>;
  /** Runs PHP as the current user and gives its output. The opening tag may be left out. Rejects on a fatal error. */
  runPhp(code: string, options?: { loadWordPress?: boolean }): Promise<string>;
  /** `slug` is the plugin's folder. Neither reloads the page. */
  activatePlugin(slug: string): Promise<void>;
  deactivatePlugin(slug: string): Promise<void>;
  /** Installs a plugin's zip or PHP file, or replaces that plugin, and reloads the page. */
  installFile(file: File): Promise<void>;
  /** Installs the plugins whose files have changed on the server, and reloads the page. */
  refreshPlugins(): Promise<void>;
  /** Returns to the site as it was built, and opens `path` or the first page. `false` opens none. */
  reset(path?: string | false): Promise<void>;
  /** Withdraws the tools and empties the frame. The tab keeps its site for the next start. */
  stop(): void;
}
