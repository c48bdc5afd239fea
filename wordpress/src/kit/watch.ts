const SHORTEST_REST_MS = 50;
/** Resting this many times as long as a scan took leaves the page nearly all of its time. */
const REST_PER_SCAN = 50;

/**
 * Calls `scan` after the document changes: at once when it has been quiet, and at intervals while it keeps changing.
 * Between scans nothing is observed, so the cost does not grow with the number of changes. Returns a way to stop.
 */
export function watchDocument(scan: () => void): () => void {
  let timer: ReturnType<typeof setTimeout> | undefined;
  let stopped = false;
  const observe = () => observer.observe(document, { subtree: true, childList: true, attributes: true });
  const observer = new MutationObserver(() => {
    observer.disconnect();
    const start = performance.now();
    scan();
    if (stopped) return;
    // A slow mount is no reason to ignore the page for long.
    const rest = Math.min(Math.max((performance.now() - start) * REST_PER_SCAN, SHORTEST_REST_MS), 250);
    timer = setTimeout(() => {
      observe();
      scan();
    }, rest);
  });
  observe();
  return () => {
    stopped = true;
    observer.disconnect();
    clearTimeout(timer);
  };
}
