import { attach, type Options, type ToolProxy } from './toolhoist.js';

/** Enough for WordPress and its editor. The site cannot navigate the top page, lock the pointer or escape by a popup. */
const SANDBOX = 'allow-scripts allow-same-origin allow-forms allow-modals allow-popups allow-downloads';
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

// A server that imports this module has no DOM to extend.
const Base: typeof HTMLElement = globalThis.HTMLElement ?? Object;

/** `<toolhoist-frame src>`: an iframe whose tools are on this page for as long as the element is. */
export class ToolhoistFrame extends Base {
  static observedAttributes = ['src', 'title', ...Object.keys(OPTION_ATTRIBUTES)];

  readonly iframe = document.createElement('iframe');
  #options: Options = {};
  #proxy: Promise<ToolProxy> | undefined;

  constructor() {
    super();
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(STYLE);
    this.iframe.allow = "tools 'none'";
    this.iframe.sandbox.value = SANDBOX;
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

  /** Options of `attach`, which win over the attributes. Setting them starts a new proxy. */
  get options(): Options {
    return this.#options;
  }

  set options(options: Options) {
    this.#options = options;
    this.#restart();
  }

  /** The current proxy, while the element is in the document. */
  get proxy(): Promise<ToolProxy> | undefined {
    return this.#proxy;
  }

  connectedCallback(): void {
    this.#start();
  }

  disconnectedCallback(): void {
    this.#stop();
  }

  attributeChangedCallback(name: string, _old: string | null, value: string | null): void {
    if (name === 'title') {
      this.iframe.title = value ?? '';
      return;
    }
    const origin = () => URL.parse(this.iframe.src)?.origin;
    const originBefore = origin();
    if (name === 'src') this.iframe.src = value || 'about:blank';
    if (name !== 'src' || origin() !== originBefore) this.#restart();
  }

  #restart(): void {
    if (this.#proxy) this.#start();
  }

  #start(): void {
    const given = Object.entries(OPTION_ATTRIBUTES).filter(([name]) => this.hasAttribute(name));
    const options = Object.assign(
      {},
      ...given.map(([name, read]) => read(this.getAttribute(name) ?? '')),
      this.#options,
    );
    // The old proxy must let go of its names first.
    const proxy = this.#stop().then(() => attach(this.iframe, options));
    this.#proxy = proxy;
    proxy.then(
      (started) => started.addEventListener('change', () => this.dispatchEvent(new Event('change'))),
      (error: Error) => {
        if (this.#proxy !== proxy) return;
        if (this.dispatchEvent(new ErrorEvent('error', { error, message: error.message, cancelable: true })))
          reportError(error);
      },
    );
  }

  async #stop(): Promise<void> {
    const stopping = this.#proxy;
    this.#proxy = undefined;
    (await stopping?.catch(() => undefined))?.detach();
  }
}

declare global {
  interface HTMLElementTagNameMap {
    'toolhoist-frame': ToolhoistFrame;
  }
}

if (globalThis.customElements && !customElements.get('toolhoist-frame'))
  customElements.define('toolhoist-frame', ToolhoistFrame);
