/** The host page. `?bare` leaves out the inspector, and `&blank` opens no first page. */

import { installWebMCP } from '@w3c/webmcp-polyfill';
import { FramedSandbox } from '../sandbox/sandbox.js';
import type { Sandbox } from '../sandbox/types.js';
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
const iframe = Object.assign(document.createElement('iframe'), { title: 'Site' });

async function start(): Promise<Sandbox> {
  const { url, hasBlueprint }: Config = await (await fetch('/config.json')).json();
  const isBare = query.has('bare');
  const login = isBare || hasBlueprint ? undefined : true;
  const path = query.has('blank') ? false : undefined;
  const sandbox = await FramedSandbox.start(iframe, { url, login, path, recordPayloads: true }, state);
  // With no inspector to show it, a plugin that is not running must not go unnoticed.
  const problem = state.problems.find(({ plugin }) => plugin);
  if (isBare && problem) throw new Error(`${problem.title}: ${problem.detail}`);
  return sandbox;
}

window.toolhoist = start();
if (query.has('bare')) document.body.append(iframe);
else showInspector({ iframe, state, isNative, ready: window.toolhoist });
