/**
 * Calls back with the slug of each plugin that changes on disk. A browser allows six connections to a server, so one
 * tab listens for all of them, and another takes over when it closes.
 */
export function followPluginChanges(onChange: (slug: string) => void): void {
  const tabs = new BroadcastChannel('plugin-changes');
  tabs.onmessage = ({ data }) => onChange(data);
  navigator.locks.request(tabs.name, () => {
    new EventSource('/changes').onmessage = ({ data }) => {
      tabs.postMessage(data);
      onChange(data);
    };
    return new Promise(() => {});
  });
}
