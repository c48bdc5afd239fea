import type { Options } from '../crates/host/js/types.js';

/** What the CLI tells the page, at `/config.json`. */
export type Config = SandboxConfig | RunningConfig;

export interface SandboxConfig {
  kind: 'sandbox';
  /** Where the sandbox's files are served. */
  url: string;
  hasBlueprint: boolean;
  /** Whether it runs the examples, for want of anything else. */
  isDemo: boolean;
  code: Code;
}

/** What the server has now. `/changes` tells it again whenever it differs. */
export interface Code {
  /** Differs with the Blueprint, the set of plugins or WordPress. */
  identity: string;
  plugins: { slug: string; version: string }[];
}

export interface RunningConfig {
  kind: 'running';
  /** The site's home. */
  url: string;
  firstUrl: string;
  /** Where the site is WordPress. */
  adminUrl?: string;
  map?: Options['map'];
}
