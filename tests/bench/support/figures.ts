export function quantile(samples: number[], fraction: number): number {
  const sorted = samples.toSorted((a, b) => a - b);
  const at = (sorted.length - 1) * fraction;
  return sorted[Math.floor(at)] + (sorted[Math.ceil(at)] - sorted[Math.floor(at)]) * (at % 1);
}

export const median = (samples: number[]) => quantile(samples, 0.5);

export const figure = (value: number) =>
  value >= 100 ? Math.round(value).toLocaleString('en') : `${Number(value.toPrecision(value >= 0.1 ? 3 : 2))}`;

/** The median, and half the interquartile range as a share of it. */
export const withSpread = (samples: number[]) =>
  `${figure(median(samples))} ±${Math.round((50 * (quantile(samples, 0.75) - quantile(samples, 0.25))) / median(samples))}%`;

export function printTable(head: string[], rows: unknown[][]): void {
  console.log(`\n${[head, head.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n')}\n`);
}

/** The median with its whole range, which suits a handful of samples better than a spread. */
export function printRange(label: string, samples: number[], unit = 'ms'): void {
  const [low, middle, high] = [0, 0.5, 1].map((fraction) => quantile(samples, fraction).toFixed(1));
  console.log(`${label}: median ${middle} ${unit} (${low} to ${high}, n = ${samples.length})`);
}
