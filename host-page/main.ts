/** The host page. `?bare` leaves out the inspector, and `&blank` opens no first page. */

import { installWebMCP } from '@w3c/webmcp-polyfill';
import { Sandbox } from '../sandbox/sandbox.js';
import type { Config } from './config.js';
import { showInspector } from './inspector/index.js';
import { State } from './state.js';

declare global {
  interface Window {
    /** Resolves once WordPress has booted, and rejects with the cause if it cannot. */
    toolhoist: Promise<Sandbox>;
  }
}

const query = new URLSearchParams(location.search);
const isNative = 'modelContext' in document || 'modelContext' in navigator;
if (!isNative) installWebMCP();

const state = new State();
const iframe = Object.assign(document.createElement('iframe'), { title: 'Site', allow: "tools 'none'" });

async function start(): Promise<Sandbox> {
  const { url }: Config = await (await fetch('/config.json')).json();
  const sandbox = await Sandbox.boot(iframe, url, { recordPayloads: true }, state);
  const [problem] = state.problems;
  if (!query.has('bare')) await sandbox.login(true);
  // With no inspector to show it, a plugin that is not running must not go unnoticed.
  else if (problem) throw new Error(`${problem.title}: ${problem.detail}`);
  state.update({ stage: 'page' });
  if (!query.has('blank')) await sandbox.goto('/');
  state.update({ stage: 'ready' });
  return sandbox;
}

window.toolhoist = start();
if (query.has('bare')) document.body.append(iframe);
else showInspector({ iframe, state, isNative, ready: window.toolhoist });
