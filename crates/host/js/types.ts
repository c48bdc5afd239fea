/** A tool as its page described it, after any schema repair. */
export interface Descriptor {
  name: string;
  title?: string;
  description: string;
  inputSchema?: Record<string, unknown>;
  outputSchema?: Record<string, unknown>;
  annotations?: Record<string, unknown>;
}

export type Status = 'mirrored' | 'gateway' | 'dropped';

export type DropReason = 'reserved_name' | 'name_taken' | 'invalid_tool' | 'too_large' | 'over_limit' | 'host_refused';

/** An offered tool, and what the proxy decided about it. */
export interface Tool extends Descriptor {
  /** The address of the document that registered it. */
  url: string;
  status: Status;
  /** Present unless the tool is mirrored. */
  reason?: DropReason | 'over_budget';
  /** What to do about `reason`. */
  remedy?: string;
}

export interface Budget {
  tools: number;
  bytes: number;
  changes: number;
}

export interface Options {
  /** Exact origins whose documents are admitted. Default: the origin of the iframe's `src`. */
  origins?: string[];
  /** More reserved names, exact or ending in `*`. `playground_*` always is. */
  reserved?: string[];
  /** Put before each name on the top page. */
  prefix?: string;
  /** Deadline for a call. Default: 60,000. */
  timeoutMs?: number;
  /** What may be mirrored. Default: 80 tools, 49,152 bytes, any number of changes. */
  budget?: Partial<Budget>;
  /** While false, the default, every mirrored tool gets `untrustedContentHint: true`. */
  trusted?: boolean;
  /** Asked before each call. Anything but `true` denies. */
  authorize?: (request: { tool: Tool; input: Record<string, unknown> }) => boolean | Promise<boolean>;
  /** Registers `playground_navigate`, `playground_get_current_url` and `playground_request` for this site. */
  builtins?: { siteUrl: string };
  /** Keeps previews of inputs and results, and whole URLs, in the timeline. */
  recordPayloads?: boolean;
}

export type PlaygroundOptions = Omit<Options, 'origins' | 'builtins'>;

/** The part of `@wp-playground/client` that `attachPlayground` uses. */
export interface PlaygroundClient {
  onWebMCPToolsChanged(listener: (tools: object[]) => void): Promise<unknown>;
  callWebMCPTool(name: string, input: Record<string, unknown>): Promise<unknown>;
}

export type FailureCode =
  | 'tool_error'
  | 'unserializable'
  | 'navigated'
  | 'timeout'
  | 'cancelled'
  | 'detached'
  | 'unknown_tool'
  | 'denied'
  | 'busy'
  | 'unavailable'
  | 'too_large';

export type Outcome = 'failed' | 'unknown' | 'not_run';

/** What a call resolves with when it fails. */
export interface Failure {
  isError: true;
  content: [{ type: 'text'; text: string }];
  error: {
    code: FailureCode;
    message: string;
    outcome: Outcome;
    details?: { code?: string | number; status?: number };
  };
}

export type RefusalReason = 'origin_not_listed' | 'host_not_listed' | 'version_mismatch' | 'over_limit' | 'malformed';

/** `document` numbers the documents of one proxy, and `tool` is a name without the prefix. */
export type TimelineEvent =
  | { type: 'document'; document: number; url: string; depth: number }
  | { type: 'loaded'; document: number }
  | { type: 'left'; document: number; reason: 'navigated' | 'replaced' | 'unresponsive' | 'detached' }
  | { type: 'registered'; document: number; tool: string; status: 'mirrored' | 'gateway' }
  | { type: 'moved'; document: number; tool: string; status: 'mirrored' | 'gateway' }
  | { type: 'dropped'; document: number; tool: string; reason: DropReason; message: string; remedy: string }
  | { type: 'removed'; document: number; tool: string; reason: 'withdrawn' | 'document_left' }
  | { type: 'repaired'; document: number; tool: string; message: string }
  | { type: 'rejected'; document: number; tool: string; error: string; message: string; remedy: string }
  | { type: 'legacy'; document: number; api: string; remedy: string }
  | { type: 'form'; document: number; tool: string; remedy: string }
  | { type: 'refused'; origin: string; reason: RefusalReason; remedy: string }
  | {
      /** Written when the call settles, so it began at `at - durationMs`. */
      type: 'call';
      document?: number;
      tool: string;
      route: 'agent' | 'api' | 'gateway';
      durationMs: number;
      error?: FailureCode;
      outcome?: Outcome;
      /** Previews, with `recordPayloads` only. */
      input?: string;
      result?: string;
    };

/** `seq` counts from 1 without gaps, and `at` is in milliseconds since `attach`. */
export type TimelineRecord = { seq: number; at: number } & TimelineEvent;

/** What the proxy holds on the top page, its own tools included, beside the budget in force. */
export interface Usage {
  used: Budget;
  budget: Budget;
}

/** The site that the built-ins serve, with their rule for paths. */
export interface Site {
  /** Ends in a slash. */
  readonly url: string;
  /** The absolute URL that a path or URL means, unless that is outside the site. */
  resolve(path: string): string | undefined;
  /** The path within the site of an absolute URL, unless that is outside the site. */
  pathOf(url: string): string | undefined;
}

export interface ProxyEvents {
  change: Event;
  record: CustomEvent<TimelineRecord>;
}

export interface ToolProxy extends EventTarget {
  /** Every offered tool, in order of registration. */
  readonly tools: Tool[];
  readonly usage: Usage;
  /** Present with the option `builtins`. */
  readonly site: Site | undefined;
  /** Resolves with the tool's value, as JSON would carry it, or with a {@link Failure}. Never rejects. */
  call(name: string, input?: object, options?: { signal?: AbortSignal }): Promise<unknown>;
  /** Resolves when each document has loaded and its tools are on the top page. Never rejects. */
  settled(): Promise<void>;
  /** The newest 10,000 records. */
  timeline(): TimelineRecord[];
  /** Withdraws every tool, ends pending calls and frees every listener, timer and port. */
  detach(): void;
  addEventListener<Type extends keyof ProxyEvents>(
    type: Type,
    listener: (event: ProxyEvents[Type]) => void,
    options?: boolean | AddEventListenerOptions,
  ): void;
  addEventListener(...parameters: Parameters<EventTarget['addEventListener']>): void;
}
