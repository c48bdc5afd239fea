/** The ready page of a build: the site, and a way to start afresh. */

import { installWebMCP } from '@w3c/webmcp-polyfill';
import { type Sandbox, startSandbox } from '../index.js';
import type { Manifest } from '../manifest.js';

const find = <Found extends HTMLElement>(selector: string) => document.querySelector(selector) as Found;

export async function start({ siteUrl = '.' }: Manifest): Promise<Sandbox> {
  if (!('modelContext' in document || 'modelContext' in navigator)) installWebMCP();
  const sandbox = await startSandbox(find('iframe'), {
    url: siteUrl,
    onProgress({ label, fraction }) {
      find('#boot p').textContent = `${label}…`;
      find<HTMLProgressElement>('progress').value = fraction;
    },
  });
  find('#boot').hidden = true;

  const [notice, button] = [find('#notice'), find<HTMLButtonElement>('button')];
  const usual = notice.textContent;
  const showNotice = () => {
    const text = sandbox.state.notice ?? usual;
    if (notice.textContent !== text) notice.textContent = text;
  };
  sandbox.state.addEventListener('change', showNotice);
  showNotice();
  button.disabled = false;
  button.onclick = () => confirm('Discard your changes to this site?') && sandbox.reset();
  return sandbox;
}
