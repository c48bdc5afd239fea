import type { Answer } from './frame/position.js';
import type { LogEntry, Problem, Progress, SandboxState, Versions } from './types.js';

const MAX_PROBLEMS = 20;
const MAX_LOG_ENTRIES = 1000;

/** Each stage's label, and how much of the start is done when it begins. */
const STAGES = {
  download: ['Loading PHP and WordPress', 0],
  start: ['Starting WordPress', 0.8],
  page: ['Opening the first page', 0.9],
  ready: ['Ready', 1],
} as const;

/** What the top page knows of the site. Dispatches `change`, and `zipdrag` when a zip is dragged over the site. */
export class State extends EventTarget implements SandboxState {
  progress: Progress = { stage: 'download', label: STAGES.download[0], fraction: 0 };
  versions?: Versions;
  plugins: Record<string, string> = {};
  landingPage = '/';
  path?: string;
  canGoBack = false;
  canGoForward = false;
  loading = false;
  user: string | null = null;
  problems: Problem[] = [];
  log: LogEntry[] = [];
  notice?: string;
  /** The open document. `began` is when its navigation did, by this page's `performance.now()`. */
  page?: Omit<Answer, 'age'> & { url: string; began: number };
  /** Set while PHP has been at one run for long. `url` is absent for what is not a request. */
  stall?: { url?: string };
  #lastSeq = 0;

  update(changes: Partial<this> | Partial<State>): void {
    Object.assign(this, changes);
    this.dispatchEvent(new Event('change'));
  }

  /** `downloaded` is from 0 to 1. */
  advance(stage: Progress['stage'], downloaded = 0): void {
    const [label, begins] = STAGES[stage];
    this.update({ progress: { stage, label, fraction: begins + downloaded * STAGES.start[1] } });
  }

  addToLog(entries: Omit<LogEntry, 'seq'>[]): void {
    const numbered = entries.map((entry) => ({ seq: ++this.#lastSeq, ...entry }));
    this.update({ log: [...this.log, ...numbered].slice(-MAX_LOG_ENTRIES) });
  }

  removeProblems(isGone: (problem: Problem) => boolean): void {
    this.update({ problems: this.problems.filter((problem) => !isGone(problem)) });
  }

  /** One fault often breaks every request of a page, and is listed once. */
  addProblem(problem: Problem): void {
    const isKnown = this.problems.some(
      ({ detail, plugin }) => detail === problem.detail && (!problem.plugin || plugin === problem.plugin),
    );
    if (!isKnown) this.update({ problems: [...this.problems, problem].slice(-MAX_PROBLEMS) });
  }
}
