/** A rest this many times as long as the scan leaves the page nearly all of its time. */
const REST_PER_SCAN = 50;
const SHORTEST_REST_MS = 50;
/** A slow mount is no reason to ignore the page for long. */
const LONGEST_REST_MS = 250;

/**
 * Calls `scan` after the document changes: at once when it has been quiet, and after a rest while it keeps changing.
 * One change a rest is all that is observed, so the cost does not grow with their number. Returns a way to stop.
 */
export function watchDocument(scan: () => void): () => void {
  let state: 'quiet' | 'resting' | 'due' | 'stopped' = 'quiet';
  const observe = () => observer.observe(document, { subtree: true, childList: true, attributes: true });
  const observer = new MutationObserver(() => {
    observer.disconnect();
    if (state === 'quiet') scanAndRest();
    else state = 'due';
  });

  function scanAndRest(): void {
    state = 'resting';
    // Before the scan, since a mount may add components of its own.
    observe();
    const start = performance.now();
    scan();
    const rest = (performance.now() - start) * REST_PER_SCAN;
    setTimeout(endRest, Math.min(Math.max(rest, SHORTEST_REST_MS), LONGEST_REST_MS));
  }

  function endRest(): void {
    if (state === 'due') scanAndRest();
    else if (state === 'resting') state = 'quiet';
  }

  observe();
  return () => {
    state = 'stopped';
    observer.disconnect();
  };
}
