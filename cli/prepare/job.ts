/** What the CLI asks of the thread that prepares sites, and what it hears back. */

import type { Php, PinnedFiles } from '../downloads.js';
import type { PluginSummary } from '../site/plugin-source.js';

/** The files that a job writes. Only an installation has the second. */
export const OUTPUT = { site: 'site.zip', compiled: 'compiled.zip' };

export interface Job {
  /** The folder to write to. */
  output: string;
  php: Php;
  pinned: PinnedFiles;
  /** WordPress's folder or zip, and the layer made from it. */
  wordpress: string;
  software: string;
  wordpressVersion: string;
  /** Without this, the job installs WordPress. */
  configure?: Configuration;
}

export interface Configuration {
  /** The output of an installation. */
  installed: string;
  plugins: (PluginSummary & { zip: Uint8Array })[];
  blueprint?: { path: string; library: string };
}

/** `step` names what begins now. */
export type Report = { step: string } | { notice: string } | { done: true };
