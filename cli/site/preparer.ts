/** Runs PHP in a thread of its own, where an endless loop can be ended and a library may own `fetch`. */

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { Worker } from 'node:worker_threads';
import type { Progress } from '../cache.js';
import { digest } from '../digest.js';
import { DIST } from '../dist.js';
import type { Job, Report } from '../prepare/job.js';

const SCRIPT = join(DIST, 'sandbox/prepare.js');
const STEP_LIMIT_MINUTES = 5;

export class Preparer {
  /** What it makes depends on its code. */
  readonly version = digest([readFileSync(SCRIPT)]);
  #workers = new Set<Worker>();
  #isClosed = false;

  constructor(readonly onProgress: Progress) {}

  /** Resolves once the job has written its files. */
  async run(job: Job, signal?: AbortSignal): Promise<void> {
    signal?.throwIfAborted();
    if (this.#isClosed) throw new Error('The sandbox was closed.');
    // Most jobs end before V8 has optimised PHP, which took half of their processor time. A long one still gets there.
    setFlagsFromString('--wasm-tiering-budget=1000000000');
    // What PHP and Playground print is noise here: failures and notices come as reports.
    const worker = new Worker(SCRIPT, { workerData: job, stdout: true, stderr: true, execArgv: [] });
    for (const stream of [worker.stdout, worker.stderr]) stream.resume();
    this.#workers.add(worker);
    let timer: NodeJS.Timeout | undefined;
    try {
      await new Promise<void>((resolve, reject) => {
        signal?.addEventListener('abort', () => reject(signal.reason));
        worker.on('error', reject).on('exit', () => reject(new Error('The site was not prepared: PHP stopped.')));
        worker.on('message', (report: Report) => {
          if ('done' in report) return resolve();
          if ('notice' in report) return this.onProgress(report.notice);
          clearTimeout(timer);
          const stuck = new Error(`${report.step} did not end within ${STEP_LIMIT_MINUTES} minutes.`);
          timer = setTimeout(reject, STEP_LIMIT_MINUTES * 60_000, stuck);
        });
      });
    } finally {
      clearTimeout(timer);
      this.#workers.delete(worker);
      worker.terminate();
    }
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    await Promise.all([...this.#workers].map((worker) => worker.terminate()));
  }
}
