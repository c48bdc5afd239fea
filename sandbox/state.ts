import type { Versions } from './site/worker.js';

export interface Problem {
  title: string;
  detail: string;
  /** The slug of the plugin that could not be installed. */
  plugin?: string;
}

const MAX_PROBLEMS = 20;

/** What the page knows of the site. Dispatches `change`, and `zipdrag` when a zip is dragged over the site. */
export class State extends EventTarget {
  stage: 'php' | 'wordpress' | 'plugins' | 'page' | 'ready' = 'php';
  versions?: Versions;
  /** Names by slug. */
  plugins: Record<string, string> = {};
  /** Within the site. Absent before the first page, and on a page of another site. */
  path?: string;
  canGoBack = false;
  canGoForward = false;
  loading = false;
  /** A login name, or null for a visitor. */
  user: string | null = null;
  problems: Problem[] = [];

  update(changes: Partial<this> | Partial<State>): void {
    Object.assign(this, changes);
    this.dispatchEvent(new Event('change'));
  }

  removeProblems(isGone: (problem: Problem) => boolean): void {
    this.update({ problems: this.problems.filter((problem) => !isGone(problem)) });
  }

  /** One fault often breaks every request of a page, and is listed once. */
  addProblem(problem: Problem): void {
    const isKnown = this.problems.some(({ detail }) => detail === problem.detail);
    if (!isKnown) this.update({ problems: [...this.problems, problem].slice(-MAX_PROBLEMS) });
  }
}
