import init, { Handle } from './generated/wasm.js';
import type {
  CallOptions,
  Options,
  PlaygroundClient,
  PlaygroundOptions,
  Site,
  TimelineRecord,
  Tool,
  ToolProxy,
  Usage,
} from './types.js';

export type * from './types.js';

let loading: Promise<unknown> | undefined;

function loadWasm(): Promise<unknown> {
  const url = new URL('./toolhoist.wasm', import.meta.url);
  loading ??= init({ module_or_path: url }).catch((cause: unknown) => {
    loading = undefined;
    throw new Error(
      `Toolhoist: could not load ${url} (${cause}). Serve that file as application/wasm, and under a ` +
        `Content-Security-Policy allow it in connect-src and add 'wasm-unsafe-eval' to script-src.`,
      { cause },
    );
  });
  return loading;
}

/** Rejects with the signal's reason as soon as it aborts. */
function unlessAborted<Value>(work: Promise<Value> | undefined, signal: unknown): Promise<Value | undefined> {
  // A signal that is none is the core's to refuse.
  if (!(signal instanceof AbortSignal)) return Promise.resolve(work);
  return new Promise((resolve, reject) => {
    const onAbort = () => reject(signal.reason);
    if (signal.aborted) onAbort();
    signal.addEventListener('abort', onAbort);
    Promise.resolve(work)
      .then(resolve, reject)
      .finally(() => signal.removeEventListener('abort', onAbort));
  });
}

type Open = (notify: (toolsChanged: boolean) => void) => Handle;

class WasmProxy extends EventTarget implements ToolProxy {
  readonly #wasm: Handle;
  #tools: { revision: number; list: Tool[] } | undefined;
  /** The last record that listeners got. Until there is one, no record is turned into an object. */
  #dispatchedSeq: number | undefined;

  constructor(open: Open) {
    super();
    this.#wasm = open((toolsChanged) =>
      toolsChanged ? this.dispatchEvent(new Event('change')) : this.#dispatchRecords(),
    );
  }

  static async open(open: Open, signal: AbortSignal | undefined): Promise<ToolProxy> {
    await unlessAborted(loadWasm(), signal);
    const proxy = new WasmProxy(open);
    try {
      await unlessAborted(proxy.#wasm.subscribed(), signal);
    } catch (cause) {
      proxy.detach();
      if (signal?.aborted) throw signal.reason;
      throw new Error(`Toolhoist: this Playground does not offer its WebMCP tools (${cause}). Use a newer one.`, {
        cause,
      });
    }
    return proxy;
  }

  get tools(): Tool[] {
    const revision = this.#wasm.revision();
    if (this.#tools?.revision !== revision) this.#tools = { revision, list: this.#wasm.tools() };
    return this.#tools.list;
  }

  get usage(): Usage {
    return this.#wasm.usage();
  }

  get site(): Site | undefined {
    const url = this.#wasm.site_url();
    if (url === undefined) return undefined;
    return {
      url,
      resolve: (path) => this.#wasm.resolve_in_site(path),
      pathOf: (url) => this.#wasm.path_in_site(url),
    };
  }

  call<Result>(name: string, input?: object, options?: CallOptions): Promise<Result> {
    return this.#wasm.call(String(name), input, options);
  }

  settled(): Promise<void> {
    return this.#wasm.settled();
  }

  timeline(): TimelineRecord[] {
    return this.#wasm.records_since(0);
  }

  forgetPages(): void {
    this.#wasm.forget_pages();
  }

  detach(): void {
    this.#wasm.detach();
  }

  override addEventListener(type: string, listener: never, options?: boolean | AddEventListenerOptions): void {
    if (type === 'record') this.#dispatchedSeq ??= this.#wasm.last_seq();
    super.addEventListener(type, listener, options);
  }

  #dispatchRecords(): void {
    if (this.#dispatchedSeq === undefined) return;
    for (const detail of this.#wasm.records_since(this.#dispatchedSeq) as TimelineRecord[]) {
      this.#dispatchedSeq = detail.seq;
      this.dispatchEvent(new CustomEvent('record', { detail }));
    }
  }
}

/** Lifts the tools of every admitted document under `iframe` onto this page. */
export function attach(iframe: HTMLIFrameElement, options?: Options): Promise<ToolProxy> {
  return WasmProxy.open((notify) => Handle.attach(iframe, options, notify), options?.signal);
}

/** Lifts the tools of a stock WordPress Playground, which has no guest, onto this page. */
export function attachPlayground(client: PlaygroundClient, options?: PlaygroundOptions): Promise<ToolProxy> {
  return WasmProxy.open((notify) => Handle.attach_playground(client, options, notify), options?.signal);
}
