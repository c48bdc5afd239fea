import { type ChildProcess, execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { cp, mkdir, mkdtemp, readdir, readFile, realpath, rm, symlink, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { wordpressFiles } from '../../cli/downloads.js';

export interface SiteOptions {
  /** Sets `TOOLHOIST_ALLOWED_HOSTS`. */
  allowedHosts?: string[] | string;
  /** More plugin folders to install and activate. */
  plugins?: string[];
  /** How the Toolhoist plugin is installed, or false to leave it out. Default: as an ordinary plugin. */
  toolhoist?: boolean | 'must-use';
  /** Which example plugins are active. Default: all. */
  examples?: boolean | string[];
  /** Where the site lives on its origin, such as `/blog/`. */
  path?: string;
  /** The folder of another release of WordPress. */
  wordpress?: string;
  /** Default: pretty. */
  permalinks?: 'pretty' | 'plain';
}

export interface Site {
  /** On `localhost`, and ends in a slash. The administrator is `admin` / `password`. */
  url: string;
  /** The server's document root. */
  root: string;
  /** Runs the body of a PHP function inside WordPress, and gives what it returns. */
  php(code: string): Promise<any>;
  /** What PHP has logged: notices, warnings and errors. */
  log(): Promise<string>;
  close(): Promise<void>;
}

const here = (path: string) => fileURLToPath(new URL(path, import.meta.url));
const BUILT = here('../../dist/wordpress');

/** Real WordPress on SQLite, under `php -S`. */
export async function startWordPress(options: SiteOptions = {}): Promise<Site> {
  const { path = '/', permalinks = 'pretty' } = options;
  const folder = await realpath(await mkdtemp(join(tmpdir(), 'toolhoist-wordpress-')));
  const root = join(folder, 'www');
  const home = join(root, path);
  const plugins = await layOut(home, options);
  const { sqlite } = await wordpressFiles();
  const dropIn = await readFile(join(sqlite, 'db.copy'), 'utf8');
  await writeFile(join(home, 'wp-content/db.php'), dropIn.replace('{SQLITE_IMPLEMENTATION_FOLDER_PATH}', sqlite));
  await cp(here('site/wp-config.php'), join(home, 'wp-config.php'));

  // Core is linked, not copied, so it must be told where this site's files are.
  const prepend = join(folder, 'prepend.php');
  await writeFile(prepend, `<?php define('ABSPATH', ${JSON.stringify(home)});`);
  const settings = [`auto_prepend_file=${prepend}`, 'opcache.revalidate_freq=0', 'opcache.file_update_protection=0'];
  const flags = settings.flatMap((setting) => ['-d', setting]);
  const server = spawn('php', [...flags, '-q', '-S', '127.0.0.1:0', '-t', root], {
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  const kill = () => server.kill('SIGKILL');
  process.once('exit', kill);

  const close = async () => {
    process.off('exit', kill);
    if (kill()) await once(server, 'exit');
    await rm(folder, { recursive: true, force: true });
  };
  const php = phpRunner(prepend);

  try {
    const url = `http://localhost:${await portOf(server)}${path}`;
    const log = join(folder, 'php.log');
    await writeFile(log, '');
    const constants = {
      WP_HOME: url.slice(0, -1),
      WP_SITEURL: url.slice(0, -1),
      WP_DEBUG_LOG: log,
      TOOLHOIST_ALLOWED_HOSTS: options.allowedHosts,
    };
    await writeFile(join(home, 'constants.json'), JSON.stringify(constants));
    await install(php, plugins, permalinks);
    return { url, root, php, log: () => readFile(log, 'utf8'), close };
  } catch (error) {
    await close();
    throw error;
  }
}

type Php = ReturnType<typeof phpRunner>;

/** Runs the body of a PHP function inside WordPress, and gives what it returns. `request` goes into `$_SERVER`. */
export function phpRunner(prepend: string, request: Record<string, string> = {}) {
  return async (code: string, installing = false) => {
    const script = `define('WP_INSTALLING', ${installing}); require '${prepend}'; require ABSPATH . 'wp-load.php';
      require_once ABSPATH . 'wp-admin/includes/admin.php'; echo json_encode((function () { ${code} })());`;
    const { stdout } = await promisify(execFile)('php', ['-r', script], { env: { ...process.env, ...request } });
    return JSON.parse(stdout);
  };
}

/** Fills the database, and activates the plugins in those folders. */
export async function install(php: Php, plugins: string[], permalinks = 'pretty'): Promise<void> {
  await php(
    `require_once ABSPATH . 'wp-admin/includes/upgrade.php';
    wp_install('Test site', 'admin', 'admin@site.example', false, '', 'password');
    update_option('permalink_structure', '${permalinks === 'pretty' ? '/%postname%/' : ''}');
    update_option('show_avatars', 0);`,
    true,
  );
  const failures = await php(
    `wp_set_current_user(1);
    $files = array_filter(array_keys(get_plugins()), fn ($file) => in_array(dirname($file), ${JSON.stringify(plugins)}));
    $result = activate_plugins($files);
    delete_option('rewrite_rules');
    return is_wp_error($result) ? print_r($result, true) : null;`,
  );
  if (failures) throw new Error(`A plugin could not be activated: ${failures}`);
}

/** Adds a network's tables. The caller then defines its constants. */
export async function installNetwork(php: Site['php'], domain: string): Promise<void> {
  await php(`require_once ABSPATH . 'wp-admin/includes/upgrade.php';
    foreach ($GLOBALS['wpdb']->tables('ms_global') as $table => $name) $GLOBALS['wpdb']->$table = $name;
    install_network();
    populate_network(1, '${domain}', 'admin@site.example', 'Network');`);
}

/** Writes the site's files but for its configuration, and gives the folder names of the plugins to activate. */
export async function layOut(home: string, options: SiteOptions) {
  const { wordpress: pinned } = await wordpressFiles();
  const { plugins = [], toolhoist = true, examples = true, wordpress = pinned } = options;
  const content = join(home, 'wp-content');
  await mkdir(join(content, 'plugins'), { recursive: true });
  for (const name of await readdir(wordpress)) {
    if (name !== 'wp-content' && name !== 'wp-config.php') await symlink(join(wordpress, name), join(home, name));
  }
  await symlink(join(wordpress, 'wp-content/themes'), join(content, 'themes'));
  await cp(here('site/offline.php'), join(content, 'mu-plugins/offline.php'));

  const folders = [...plugins];
  const names = examples === true ? await readdir(join(BUILT, 'examples')) : examples || [];
  folders.push(...names.map((name) => join(BUILT, 'examples', name)));
  if (toolhoist === true) folders.push(join(BUILT, 'toolhoist'));
  if (toolhoist === 'must-use') {
    await cp(join(BUILT, 'toolhoist'), join(content, 'mu-plugins/toolhoist'), { recursive: true });
    await cp(join(BUILT, 'toolhoist/must-use'), join(content, 'mu-plugins'), { recursive: true });
  }
  for (const plugin of folders) await cp(plugin, join(content, 'plugins', basename(plugin)), { recursive: true });
  return folders.map((plugin) => basename(plugin));
}

function portOf(server: ChildProcess): Promise<string> {
  return new Promise((resolve, reject) => {
    let output = '';
    server.stderr?.on('data', (chunk) => {
      output += chunk;
      const port = /127\.0\.0\.1:(\d+)\) started/.exec(output)?.[1];
      if (port) resolve(port);
    });
    server.once('error', reject).once('exit', () => reject(new Error(`php -S stopped: ${output}`)));
  });
}
