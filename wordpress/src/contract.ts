// What the client offers to the loader, the editor tools and the site kit, which are built apart from it.

export interface Cancellable {
  signal?: AbortSignal;
}

export interface AbilityOptions {
  /** Ends this registration. The tool stays if its opt-in or another registration still offers it here. */
  signal?: AbortSignal;
  /** Called after each successful call of the tool, and awaited before the agent gets the result. */
  onResult?: (result: unknown, input: unknown) => unknown;
}

/** Apart from the two addresses, the members are as the agent gave them. */
export interface SiteRequest {
  url: string;
  siteUrl: string;
  method?: unknown;
  headers?: unknown;
  body?: unknown;
  bodyEncoding?: unknown;
}

/** The frame's half of the built-ins. The guest finds each on the window, under `Symbol.for('toolhoist.NAME')`. */
export interface Services {
  request(request: SiteRequest, options?: Cancellable): Promise<object>;
  readPage(input: { siteUrl: string }): Promise<object>;
  elsewhere(): Promise<object[]>;
}

export interface Client extends Services {
  offerAbilities(): Promise<void>;
  /** `moduleUrl` is where this page has `@wordpress/abilities`. */
  offerBrowserAbilities(moduleUrl: string): Promise<void>;
  registerAbility(name: string, options?: AbilityOptions): Promise<boolean>;
  runAbility(name: string, input?: unknown, options?: Cancellable): Promise<unknown>;
  explainBlockedCookies(): Promise<void>;
  /** Rejects if an admitted host is no longer allowed. Asks WordPress, unless it answered within `maxAgeMs`. */
  confirmHosts(maxAgeMs?: number): Promise<void>;
}
