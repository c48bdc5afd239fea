/** `sandbox.json`: what a folder of static files says about the site in it. Its paths are relative to that folder. */
export interface Manifest {
  /** The origins that may command the site, beside its own. */
  hosts: string[];
  plugins: { slug: string; zip: string }[];
}

export const MANIFEST = 'sandbox.json';
