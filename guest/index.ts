import { connect } from './connection.js';
import { install } from './model-context.js';

const isInstalled = (document as { modelContext?: { toolhoist?: boolean } }).modelContext?.toolhoist;

if (window !== top && !isInstalled) {
  const hosts = document.currentScript?.dataset.hosts?.match(/\S+/g) ?? [origin];
  connect(hosts.map((host) => URL.parse(host)?.origin));
  install();
}
