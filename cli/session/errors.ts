/** A reason not to run, in our own words. Any other error may quote the site, and is cleaned of secrets. */
export class Refusal extends Error {}

/** Playwright puts the name of its method before the cause, and a log after it. */
export function causeOf(error: unknown): string {
  const message = error instanceof Error ? error.message : String(error);
  return message.replace(/^\w+\.\w+: (Error: )?/, '').replace(/\n(Call log:|\s+at ).*/s, '');
}

/** Rejects with `complaint` if `work` takes longer than `ms`. The timer is ours, since a frozen page runs none. */
export async function within<T>(ms: number, complaint: string, work: Promise<T>): Promise<T> {
  let timer: NodeJS.Timeout | undefined;
  const late = new Promise<never>((_, reject) => {
    timer = setTimeout(reject, ms, new Error(`${complaint} within ${ms / 1000} s.`));
  });
  return Promise.race([work, late]).finally(() => clearTimeout(timer));
}
