/** What the CLI asks of the thread that prepares sites, and what it hears back. */

import type { Php, PinnedFiles } from '../downloads.js';
import type { PluginSummary } from '../site/plugin-source.js';

/** The files that a job writes. Only an installation has the second. */
export const OUTPUT = { site: 'site.bin', compiled: 'compiled.bin' };

export interface Job {
  /** The folder to write to. */
  output: string;
  php: Php;
  pinned: PinnedFiles;
  /** WordPress's folder or zip. */
  wordpress: string;
  /** Without this, the job installs WordPress. */
  configure?: Configuration;
}

export interface Configuration {
  /** The output of an installation. */
  installed: string;
  plugins: (PluginSummary & { zip: Uint8Array })[];
  blueprint?: { path: string; packages: string };
}

/** `step` names what begins now. */
export type Report = { step: string } | { notice: string } | { done: true };
