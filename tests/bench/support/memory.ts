import type { Page } from '@playwright/test';

/**
 * Runs `work`, and gives how far the script heaps of the page and its cross-site frame rose, with the growth of wasm memory.
 *
 * A heap is at its fullest just before a collection or at the end, and wasm memory never shrinks.
 */
export async function withPeakMemory(page: Page, work: () => Promise<number>) {
  const browser = page.context().browser();
  const frames = page.frames().slice(0, 2);
  const sessions = await Promise.all(frames.map((frame) => page.context().newCDPSession(frame)));
  const heaps = () =>
    Promise.all(sessions.map(async (session) => (await session.send('Runtime.getHeapUsage')).usedSize));
  const wasm = () => page.evaluate(() => wasmMemory.buffer.byteLength);

  await browser.startTracing(undefined, { categories: ['devtools.timeline'] });
  for (const session of sessions) await session.send('HeapProfiler.collectGarbage');
  // The mark tells which thread is the frame's, and when the work began.
  for (const [index, frame] of frames.entries())
    await frame.evaluate((mark) => console.timeStamp(mark), `frame ${index}`);
  const [before, wasmBefore] = [await heaps(), await wasm()];
  const result = await work();
  const after = await heaps();
  const { traceEvents } = JSON.parse(`${await browser.stopTracing()}`);

  let bytes = (await wasm()) - wasmBefore;
  for (const index of frames.keys()) {
    const mark = traceEvents.find(({ args }) => args?.data?.message === `frame ${index}`);
    const during = traceEvents.filter(({ pid, tid, ts }) => pid === mark.pid && tid === mark.tid && ts > mark.ts);
    const collected = during.flatMap(({ args }) => args?.usedHeapSizeBefore ?? []);
    bytes += Math.max(after[index], ...collected) - before[index];
  }
  return { result, kibibytes: bytes / 1024 };
}
