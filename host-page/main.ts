/** The host page. `?bare` leaves out the inspector, and `&blank` opens no first page. */

import { installWebMCP } from '@w3c/webmcp-polyfill';
import { FramedSandbox } from '../sandbox/sandbox.js';
import type { Config } from './config.js';
import { showInspector } from './inspector/index.js';
import { type Site, Stage } from './stage.js';
import { State } from './state.js';

const query = new URLSearchParams(location.search);
const isNative = 'modelContext' in document || 'modelContext' in navigator;
if (!isNative) installWebMCP();

const state = new State();
const iframe = Object.assign(document.createElement('iframe'), { title: 'Site' });

async function start(): Promise<Site> {
  const config: Config = await (await fetch('/config.json')).json();
  const path = query.has('blank') ? false : undefined;
  if (query.has('bare') && config.kind === 'sandbox') return startBare(config.url, path);
  const stage = new Stage(iframe, state, config);
  showInspector(stage, isNative);
  return stage.start(path);
}

/** A program drives this page, and nobody is there to answer a dialog. */
async function startBare(url: string, path?: false): Promise<Site> {
  document.body.append(iframe);
  const options = { url, path, recordPayloads: true, confirmDiscard: () => true };
  const sandbox = await FramedSandbox.start(iframe, options, state);
  // With no inspector to show it, a plugin that is not running must not go unnoticed.
  const problem = state.problems.find(({ plugin }) => plugin);
  if (problem) throw new Error(`${problem.title}: ${problem.detail}`);
  return sandbox;
}

// It resolves once WordPress has booted, and rejects with the cause if it cannot.
Object.assign(window, { toolhoist: start() });
