import { FRAME_RIGHTS } from './frame-rights.js';
import { attach, type Options, type ToolProxy } from './toolhoist.js';

const STYLE =
  ':host{display:block;height:32rem}:host([hidden]){display:none}iframe{display:block;width:100%;height:100%;border:0}';

const words = (value: string) => value.split(/\s+/).filter(Boolean);
const OPTION_ATTRIBUTES: Record<string, (value: string) => Options> = {
  origins: (value) => ({ origins: words(value) }),
  reserved: (value) => ({ reserved: words(value) }),
  prefix: (prefix) => ({ prefix }),
  'timeout-ms': (value) => ({ timeoutMs: Number(value) }),
  'site-url': (value) => ({ builtins: { siteUrl: URL.parse(value, document.baseURI)?.href ?? value } }),
};

/** Equal for options that would start the same proxy. The current `authorize` is looked up at each call. */
const fingerprint = ({ authorize, signal: _, ...data }: Options) =>
  JSON.stringify([typeof authorize, data], (_key, value) => {
    if (typeof value === 'number') return `number ${value}`;
    return value?.constructor === Object ? Object.fromEntries(Object.entries(value).sort()) : value;
  });

interface Running {
  proxy: Promise<ToolProxy>;
  fingerprint: string;
  signal: AbortSignal | undefined;
}

// A server that imports this module has no DOM to extend.
const Base: typeof HTMLElement = globalThis.HTMLElement ?? Object;

/** `<toolhoist-frame src>`: an iframe whose tools are on this page for as long as the element is. */
export class ToolhoistFrame extends Base {
  static observedAttributes = ['src', 'title', ...Object.keys(OPTION_ATTRIBUTES)];

  readonly iframe = document.createElement('iframe');
  #options: Options = {};
  #running: Running | undefined;
  /** Resolves once every earlier proxy has let go of its names. */
  #stopped: Promise<unknown> = Promise.resolve();

  constructor() {
    super();
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(STYLE);
    this.iframe.allow = "tools 'none'";
    this.iframe.sandbox.value = FRAME_RIGHTS;
    this.iframe.referrerPolicy = 'strict-origin';
    this.iframe.title = 'Embedded site';
    this.iframe.part.add('iframe');
    const root = this.attachShadow({ mode: 'open' });
    root.adoptedStyleSheets = [sheet];
    root.append(this.iframe);
    // Options set before this class was defined hide the accessor, and `authorize` must not be lost.
    if (Object.hasOwn(this, 'options')) {
      this.#options = this.options;
      Reflect.deleteProperty(this, 'options');
    }
  }

  /** Options of `attach`, which win over the attributes. Changing them starts a new proxy. */
  get options(): Options {
    return this.#options;
  }

  set options(options: Options) {
    this.#options = options ?? {};
    this.#follow();
  }

  /** The current proxy, while the element is in the document. */
  get proxy(): Promise<ToolProxy> | undefined {
    return this.#running?.proxy;
  }

  connectedCallback(): void {
    this.#start();
  }

  disconnectedCallback(): void {
    this.#stop();
  }

  attributeChangedCallback(name: string, old: string | null, value: string | null): void {
    if (value === old) return;
    if (name === 'title') {
      this.iframe.title = value ?? '';
      return;
    }
    const origin = () => URL.parse(this.iframe.src)?.origin;
    const originBefore = origin();
    if (name === 'src') this.iframe.src = value || 'about:blank';
    if (this.#running && origin() !== originBefore) this.#start();
    else this.#follow();
  }

  #allOptions(): Options {
    const given = Object.entries(OPTION_ATTRIBUTES).filter(([name]) => this.hasAttribute(name));
    const fromAttributes = given.map(([name, read]) => read(this.getAttribute(name) ?? ''));
    // Read by name, since they may be inherited, and a lost `authorize` would let calls run unasked.
    const { authorize, signal } = this.#options;
    return Object.assign({}, ...fromAttributes, this.#options, { authorize, signal });
  }

  /** A framework sets the options again at each render, which must not end running calls. */
  #follow(): void {
    if (!this.#running) return;
    const options = this.#allOptions();
    if (fingerprint(options) !== this.#running.fingerprint || options.signal !== this.#running.signal) this.#start();
  }

  #start(): void {
    this.#stop();
    const options = this.#allOptions();
    const { authorize, signal } = options;
    const currentAuthorize: Options['authorize'] = (request) => this.#options.authorize?.(request) ?? false;
    const proxy = this.#stopped.then(() =>
      attach(this.iframe, typeof authorize === 'function' ? { ...options, authorize: currentAuthorize } : options),
    );
    this.#running = { proxy, fingerprint: fingerprint(options), signal };
    proxy.then(
      (started) => started.addEventListener('change', () => this.dispatchEvent(new Event('change'))),
      (error: Error) => {
        if (this.proxy !== proxy || signal?.aborted) return;
        if (this.dispatchEvent(new ErrorEvent('error', { error, message: error.message, cancelable: true })))
          reportError(error);
      },
    );
  }

  #stop(): void {
    if (!this.#running) return;
    this.#stopped = this.#running.proxy.then((proxy) => proxy.detach()).catch(() => {});
    this.#running = undefined;
  }
}

declare global {
  interface HTMLElementTagNameMap {
    'toolhoist-frame': ToolhoistFrame;
  }
}

if (globalThis.customElements && !customElements.get('toolhoist-frame'))
  customElements.define('toolhoist-frame', ToolhoistFrame);
