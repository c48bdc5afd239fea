/** One browser on the site, from its start until it crashes or the server ends. */

import type { Checker, Finding } from '../../crates/check/js/index.js';
import { type Inquiries, inSandbox, onSite } from '../check/inquiries.js';
import type { ServedSandbox } from '../serve.js';
import { openInSandbox, openOnSite, type SandboxSite, type Session } from '../session/index.js';
import { say } from '../terminal.js';
import type { Settings } from './arguments.js';
import { History } from './history.js';

const EDITOR_TOOLS_ON = `update_option( 'toolhoist_settings', array( 'editor_tools' => true ) + (array) get_option( 'toolhoist_settings', array() ) );`;

export class Visit {
  readonly history: History;

  private constructor(
    readonly session: Session,
    private readonly inquiries: Inquiries,
    private readonly notify: (notice: string) => void,
    readonly sandbox?: SandboxSite,
  ) {
    this.history = new History(session.stage.siteUrl, ({ message, at }) =>
      notify(`PHP fatal error${at ? ` at ${at}` : ''}: ${message}`),
    );
    session.on('change', (change) => this.history.note(change));
    // With no listener, Playwright would answer for the person who is watching.
    if (!session.page.viewportSize()) session.page.on('dialog', () => {});
  }

  /** It has no page open yet. */
  static async start(
    settings: Settings,
    served: ServedSandbox | undefined,
    notify: (notice: string) => void,
  ): Promise<Visit> {
    const browser = { headed: settings.headed, onProgress: say };
    if (served) {
      const session = await openInSandbox(served, browser);
      return new Visit(session, inSandbox(session.stage), notify, session.stage);
    }
    const { url = '', account, storageState } = settings;
    const session = await openOnSite({ url, account, storageState, map: settings.map }, browser);
    return new Visit(session, onSite(session.stage), notify);
  }

  async openFirstPage({ account, storageState, user }: Settings): Promise<void> {
    await this.sandbox?.runPhp(EDITOR_TOOLS_ON);
    const hasLogin = Boolean(this.sandbox ?? account ?? storageState);
    await this.session.login(user ?? hasLogin, '/');
  }

  /** Returns whether the changed plugins are now in place. */
  async reloadPlugins(): Promise<boolean> {
    if (!(await this.session.mayLeave(false))) {
      this.notify('A plugin changed on disk. It will be reloaded once the open page has no unsaved changes.');
      return false;
    }
    await this.session.catchUp();
    this.history.forget();
    const problems = (await this.sandbox?.refreshPlugins()) ?? [];
    await this.session.settled();
    for (const { title, detail } of problems) this.notify(`${title}: ${detail}`);
    if (problems.length === 0) this.notify('A plugin changed on disk, and was reloaded.');
    return true;
  }

  async findings(checker: Checker): Promise<Finding[]> {
    const [account] = await Promise.all([this.inquiries.readAccount().catch(() => ({})), this.session.catchUp()]);
    const { records: timeline, clues, budget } = this.history;
    const { tools, stage } = this.session;
    const noAccount = { abilities: [], mentions: [] };
    return checker.findings({
      timeline,
      tools,
      clues,
      budget,
      siteUrl: stage.siteUrl,
      account: { ...noAccount, ...account },
    });
  }
}
