// What the client offers to the loader and to the site kit, which are built apart from it.

export interface Cancellable {
  signal?: AbortSignal;
}

export interface AbilityOptions {
  /** Ends this registration. The tool stays if its opt-in or another registration still offers it here. */
  signal?: AbortSignal;
  /** Called after each successful call of the tool, and awaited before the agent gets the result. */
  onResult?: (result: unknown, input: unknown) => unknown;
}

/** `method`, `headers` and `body` are as the agent gave them. */
export interface SiteRequest {
  url: string;
  siteUrl: string;
  method?: unknown;
  headers?: unknown;
  body?: unknown;
}

export interface Client {
  offerAbilities(): Promise<void>;
  registerAbility(name: string, options?: AbilityOptions): Promise<boolean>;
  runAbility(name: string, input?: unknown, options?: Cancellable): Promise<unknown>;
  explainBlockedCookies(): Promise<void>;
  siteRequest(request: SiteRequest, options?: Cancellable): Promise<object>;
}
