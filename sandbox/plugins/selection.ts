/** Which of a plugin's files a site gets. A built site is public, and a checkout holds much that must not be. */

import { strFromU8 } from 'fflate';

const CLUTTER = /~$|^__MACOSX$|^\.\.$/;
const PRIVATE_FOLDER = /^\.(git|hg|svn|ssh|aws|gnupg|docker|kube|config|env.*|secrets?|vscode|idea)$/i;
const SECRET_FILES = [
  /^(auth\.json|credentials|id_(rsa|dsa|ecdsa|ed25519))$/i,
  /^(credentials|secrets?|client_secret.*)\.(json|ya?ml|txt|ini|csv)$/i,
  /^wp-config(-local|-old|-backup)?\.php(\.\w+)?$/i,
  /\.(env|key|p12|pfx|jks|log)$/i,
];
/** Libraries name this marker too, so a key must follow it. */
const PRIVATE_KEY = /-----BEGIN [A-Z ]*PRIVATE KEY-----(\s|\\[rn])+([\w-]+: .*\s+)*[A-Za-z0-9+/]{40}/;
const CODE = /\.(php|[cm]?js|map|md)$/i;
const LONGEST_KEY_FILE = 64 * 1024;

/** Files whose text can put a folder on a page. */
const NAMES_FOLDERS = /\.php$|(^|\/)block\.json$/;
const NAMED_PACKAGE = /node_modules\/((?:@[\w.-]+\/)?[\w.-]+)/g;
/** As in `'node_modules/' . $name`. */
const UNNAMED_PACKAGE = /node_modules\/(['"] ?\.|\{?\$|%s)/;
const NAMED_HIDDEN_FOLDER = /['"/](\.[\w-]+)\//g;

/** Hidden folders and npm packages stay out, unless the plugin's own code points into them. */
export class Selection {
  #hiddenFolders = new Set(['.vite']);
  #packages = new Set<string>();

  /** Without `files`, nothing is named yet. */
  constructor(files: ReadonlyMap<string, Uint8Array> = new Map()) {
    for (const [path, bytes] of files) {
      if (!NAMES_FOLDERS.test(path) || /(^|\/)(vendor|tests?)\//.test(path)) continue;
      const text = strFromU8(bytes);
      for (const [, name = ''] of text.matchAll(NAMED_HIDDEN_FOLDER)) this.#hiddenFolders.add(name);
      for (const [, name = ''] of text.matchAll(NAMED_PACKAGE)) this.#packages.add(name);
      if (UNNAMED_PACKAGE.test(text)) for (const name of dependencies(files)) this.#packages.add(name);
    }
  }

  get namesAnything(): boolean {
    return this.#hiddenFolders.size > 1 || this.#packages.size > 0;
  }

  /** A folder's path ends in a slash. */
  admits(path: string): boolean {
    const names = path.split('/');
    return names.every((name, index) => {
      const isFolder = index < names.length - 1;
      if (CLUTTER.test(name)) return false;
      if (name.startsWith('.')) return isFolder && this.#hiddenFolders.has(name) && !PRIVATE_FOLDER.test(name);
      if (name !== 'node_modules' || !isFolder) return true;
      const inside = names.slice(index + 1).join('/');
      return [...this.#packages].some((wanted) => inside.startsWith(`${wanted}/`) || `${wanted}/`.startsWith(inside));
    });
  }
}

export function isSecret(path: string, bytes: Uint8Array): boolean {
  const mayBeKey = bytes.length <= LONGEST_KEY_FILE && !CODE.test(path);
  return hasSecretName(path) || (mayBeKey && PRIVATE_KEY.test(strFromU8(bytes)));
}

/** For explaining a file that is missing. */
export function mayBeLeftOut(path: string): boolean {
  return !new Selection().admits(path) || hasSecretName(path);
}

const hasSecretName = (path: string) => SECRET_FILES.some((name) => name.test(path.slice(path.lastIndexOf('/') + 1)));

function dependencies(files: ReadonlyMap<string, Uint8Array>): string[] {
  const manifests = [...files].filter(([path]) => `/${path}`.endsWith('/package.json'));
  return manifests.flatMap(([path, bytes]) => {
    try {
      return Object.keys(JSON.parse(new TextDecoder().decode(bytes)).dependencies ?? {});
    } catch (error) {
      throw new Error(`${path} is not valid JSON: ${(error as Error).message}`);
    }
  });
}
