import { State as SandboxState } from '../sandbox/state.js';
import type { Problem } from '../sandbox/types.js';

/** The sandbox's state, with what only the inspector follows. */
export class State extends SandboxState {
  hasFailed = false;
  isServerGone = false;
  /** Whether a file is being dragged over the page. */
  dragging = false;
  /** Something that went well, and is said once. */
  news?: { text: string };
  /** When each problem last arose, by its detail. */
  #raised = new Map<string, number>();

  constructor() {
    super();
    this.onPage(({ began }) => {
      for (const [detail, at] of this.#raised) if (at < began) this.#raised.delete(detail);
      // A plugin that is not running stays so. Anything else was the problem of an earlier page.
      this.removeProblems(({ plugin, detail }) => !plugin && !this.#raised.has(detail));
    });
  }

  override addProblem(problem: Problem): void {
    this.#raised.set(problem.detail, performance.now());
    super.addProblem(problem);
  }

  /** Calls back once for each new document in the site's frame. */
  onPage(listener: (page: NonNullable<State['page']>) => void): void {
    this.onChangeOf('page', () => this.page && listener(this.page));
  }

  onChangeOf(member: 'page' | 'plugins' | 'log', listener: () => void): void {
    let known = this[member];
    this.addEventListener('change', () => {
      if (this[member] === known) return;
      known = this[member];
      listener();
    });
  }
}
