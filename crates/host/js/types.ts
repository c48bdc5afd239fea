// The package's types. Those of plain data are generated from the core, and the rest are here.

import type { Failure, PlainOptions, Reason, TimelineRecord, Tool, Usage } from '../../core/js/generated/api.js';

export type {
  Budget,
  Descriptor,
  Failure,
  FailureCode,
  Outcome,
  RefusalReason,
  Status,
  TimelineEvent,
  TimelineRecord,
  Tool,
  Usage,
} from '../../core/js/generated/api.js';

export type DropReason = Exclude<Reason, 'over_budget'>;

/** What `authorize` is asked about. */
export interface ConsentRequest {
  /** Its `url` is the page's address now. */
  tool: Tool;
  /** Exactly what will run. For a built-in, paths are normalised and within the site. */
  input: Record<string, unknown>;
  /** Aborts if the call ends before it is answered. */
  signal: AbortSignal;
}

export interface Options extends PlainOptions {
  /** Asked before each call. Anything but `true` denies, and a string is the reason that the agent gets. */
  authorize?: (request: ConsentRequest) => boolean | string | Promise<boolean | string>;
  /** Aborting detaches, or rejects a pending `attach`. */
  signal?: AbortSignal;
  /** A parsed tool map, which tells agents of tools on pages that they have not seen. It needs `builtins`. */
  map?: { format: string; version: number; tools: object[] };
}

export type PlaygroundOptions = Omit<Options, 'origins' | 'builtins' | 'map'>;

/** The part of `@wp-playground/client` that `attachPlayground` uses. */
export interface PlaygroundClient {
  onWebMCPToolsChanged(listener: (tools: object[]) => void): Promise<unknown>;
  callWebMCPTool(name: string, input: Record<string, unknown>): Promise<unknown>;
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

export interface CallOptions {
  signal?: AbortSignal;
}

type AnyValue = object | string | number | boolean | null | undefined;

/** It narrows on `isError`. */
export type CallResult<Value = AnyValue> =
  (Value extends null | undefined ? Value : Value & { isError?: undefined }) | Failure;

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
  /** Resolves with the tool's value, as JSON would carry it, or with a `Failure`. Never rejects. */
  call<Value = AnyValue>(name: string, input?: object, options?: CallOptions): Promise<CallResult<Value>>;
  /** Resolves when each document has loaded and its tools are on the top page. Never rejects. */
  settled(): Promise<void>;
  /** The newest 10,000 records. */
  timeline(): TimelineRecord[];
  /** Forgets the tools of the pages that the frame has left, as after a reset of the site. Those of the map stay. */
  forgetPages(): void;
  /** Withdraws every tool, ends pending calls and frees every listener, timer and port. */
  detach(): void;
  addEventListener<Type extends keyof ProxyEvents>(
    type: Type,
    listener: (event: ProxyEvents[Type]) => void,
    options?: boolean | AddEventListenerOptions,
  ): void;
  addEventListener(...parameters: Parameters<EventTarget['addEventListener']>): void;
}
