/** What the inspector asks the site: its Abilities, its roles, its other tools and its plugins' pages. */

import type { Remote } from 'comlink';
import { inSandbox } from '../../cli/check/inquiries.js';
import type { Account, Link } from '../../crates/check/js/index.js';
import type { Sandbox } from '../../sandbox/types.js';
import type { Site, Stage } from '../stage.js';
import type { CheckerWorker } from './checker.js';
import type { Evidence } from './evidence.js';

/** A tool that the open page does not have. */
export interface Elsewhere {
  name: string;
  description: string;
  pages: string[];
}

/** With no plugin loaded, which is quick. */
const ROLES_PHP = `define( 'SHORTINIT', true );
require '/wordpress/wp-load.php';
echo wp_json_encode( array_keys( get_option( "{$wpdb->prefix}user_roles" ) ) );`;

export class Knowledge {
  account?: Account;
  roles = ['editor', 'author', 'contributor', 'subscriber'];
  elsewhere: Elsewhere[] = [];
  /** The `state.plugins` that the sandbox was last asked under. */
  #askedUnder?: object;
  #lastQuestion = 0;

  constructor(
    private readonly stage: Stage,
    private readonly evidence: Evidence,
    private readonly checker: Remote<CheckerWorker>,
    private readonly onChange: () => void,
  ) {
    stage.state.onPage(() => this.renew());
    stage.state.onChangeOf('plugins', () => {
      this.account = undefined;
    });
  }

  /** Only with a page open, which shows that PHP comes to an end. */
  renew(): void {
    const { site, sandbox, state } = this.stage;
    if (!site || !state.page) return;
    // Whatever keeps the site from answering shows in its pages too.
    const whenAnswered = (question: Promise<void>) => question.catch(() => {}).then(this.onChange);
    whenAnswered(this.#askElsewhere(site));
    whenAnswered(sandbox ? this.#askSandbox(sandbox) : this.#askRunningSite(site));
  }

  async findLinks(sandbox: Sandbox): Promise<Link[]> {
    const finding = inquiriesOf(sandbox).findPages();
    return this.checker.links(await finding.finally(() => this.evidence.endTurn()), sandbox.siteUrl);
  }

  /** Makes a sample for a page that the site does not have yet. */
  async addressOf(link: Link, sandbox: Sandbox): Promise<string> {
    link.page.url ??= (await inquiriesOf(sandbox).makeSamples([link.page]))[0] ?? null;
    if (!link.page.url) throw new Error(`WordPress would not save a sample for ${link.name}.`);
    return link.page.url;
  }

  async #askElsewhere(site: Site): Promise<void> {
    const question = ++this.#lastQuestion;
    const { elsewhere = [] } = await this.#call<{ elsewhere?: Elsewhere[] }>(site, 'playground_list_site_tools', {});
    if (question === this.#lastQuestion) this.elsewhere = elsewhere;
  }

  async #askSandbox(sandbox: Sandbox): Promise<void> {
    const { plugins } = sandbox.state;
    if (plugins === this.#askedUnder) return;
    this.#askedUnder = plugins;
    const reading = inquiriesOf(sandbox).readAccount();
    const account = await reading.finally(() => this.evidence.endTurn());
    if (plugins === sandbox.state.plugins) this.account = account as Account;
    const roles: string[] = JSON.parse(await sandbox.runPhp(ROLES_PHP, { loadWordPress: false }));
    this.roles = roles.filter((role) => role !== 'administrator');
  }

  /** The report is an administrator's, so it is asked for where one may be. */
  async #askRunningSite(site: Site): Promise<void> {
    const { config, state } = this.stage;
    if (config.kind !== 'running' || !config.adminUrl || !state.page?.hasGuest) return;
    if (this.#askedUnder && (this.account || !state.page.url.startsWith(config.adminUrl))) return;
    this.#askedUnder = state.plugins;
    const url = `${config.adminUrl}admin-ajax.php?action=toolhoist_abilities`;
    const answer = await this.#call<{ httpStatusCode?: number; text: string }>(site, 'playground_request', { url });
    if (answer.httpStatusCode === 200) this.account = JSON.parse(answer.text);
  }

  async #call<Result>({ proxy }: Site, tool: string, input: object): Promise<Result> {
    const result = await proxy.call(tool, input);
    this.evidence.forgetCall(tool);
    return result as Result;
  }
}

function inquiriesOf(sandbox: Sandbox) {
  const plugins = Object.keys(sandbox.state.plugins).filter((slug) => slug !== 'toolhoist');
  return inSandbox({ plugins, runScript: (code) => sandbox.runPhp(code, { loadWordPress: false }) });
}
