// WordPress as it is hosted: nginx with HTTPS, PHP-FPM and MariaDB. Only nginx has a port, on loopback.

import { type ChildProcess, execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { cp, mkdir, mkdtemp, readFile, realpath, rm, writeFile } from 'node:fs/promises';
import { type AddressInfo, connect, createServer, type NetConnectOpts } from 'node:net';
import { tmpdir, userInfo } from 'node:os';
import { delimiter, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { PROBE } from '../wordpress/fixtures.js';
import { install, layOut, phpRunner } from '../wordpress/site.js';

const here = (path: string) => fileURLToPath(new URL(path, import.meta.url));
const run = promisify(execFile);

/** Sends every test name to loopback, lets nothing else resolve, and accepts the certificate made for this run. */
export const BROWSER_FLAGS = [
  '--host-resolver-rules=MAP *.test 127.0.0.1, MAP * ~NOTFOUND',
  '--ignore-certificate-errors',
];

export type Stack = Awaited<ReturnType<typeof startStack>>;

function program(...names: string[]): string {
  const folders = [...(process.env.PATH ?? '').split(delimiter), '/usr/sbin', here('../../.cache/servers/usr/sbin')];
  const found = names.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
  if (!found) throw new Error(`${names[0]} is missing. Run: cargo xtask setup`);
  return found;
}

async function freePort(): Promise<number> {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}

export async function startStack() {
  const folder = await realpath(await mkdtemp(join(tmpdir(), 'toolhoist-stack-')));
  const [root, log, port] = [join(folder, 'www/'), join(folder, 'php.log'), await freePort()];
  const servers: ChildProcess[] = [];
  const stop = () => servers.filter((server) => server.kill());
  process.once('exit', stop);
  const close = async () => {
    process.off('exit', stop);
    await Promise.all(stop().map((server) => once(server, 'exit')));
    await rm(folder, { recursive: true, force: true });
  };

  /** Resolves once the server takes connections. */
  const start = async (command: string, args: string[], address: NetConnectOpts, env = {}) => {
    const server = spawn(command, args, { env: { ...process.env, ...env }, stdio: ['ignore', 'ignore', 'pipe'] });
    servers.push(server);
    let output = '';
    server.stderr.on('data', (chunk) => (output += chunk));
    while (server.exitCode === null && server.signalCode === null) {
      const socket = connect(address);
      const isUp = await once(socket, 'connect').then(Boolean, () => false);
      socket.destroy();
      if (isUp) return;
      await sleep(50);
    }
    throw new Error(`${command} stopped: ${output}`);
  };

  const startDatabase = async () => {
    const path = join(folder, 'mariadb.sock');
    await mkdir(join(folder, 'data/wordpress'), { recursive: true });
    // With no port, and its socket in a private folder, it needs no accounts.
    const access = ['--skip-networking', '--skip-grant-tables', `--socket=${path}`, `--user=${userInfo().username}`];
    const storage = [`--datadir=${folder}/data`, '--innodb-log-file-size=8M', '--innodb-flush-log-at-trx-commit=0'];
    await start(program('mariadbd'), ['--no-defaults', ...access, ...storage], { path });
  };
  const startPhp = async () => {
    const [path, config] = [join(folder, 'php.sock'), join(folder, 'fpm.conf')];
    const asked = await run('php', [
      '-r',
      'echo PHP_MAJOR_VERSION, ".", PHP_MINOR_VERSION, " ", PHP_CONFIG_FILE_SCAN_DIR;',
    ]);
    const [version, extensions] = asked.stdout.split(' ');
    const pool = [
      `listen = ${path}`,
      'pm = static',
      'pm.max_children = 3',
      `php_value[auto_prepend_file] = ${prepend}`,
    ];
    await writeFile(config, ['[global]', `error_log = ${folder}/fpm.log`, '[www]', ...pool].join('\n'));
    const args = ['--nodaemonize', '--allow-to-run-as-root', '--fpm-config', config];
    await start(program(`php-fpm${version}`, 'php-fpm'), args, { path }, { PHP_INI_SCAN_DIR: extensions });
  };
  const startNginx = async () => {
    const key = ['-newkey', 'ec', '-pkeyopt', 'ec_paramgen_curve:P-256', '-nodes', '-keyout', 'key.pem'];
    await run('openssl', ['req', '-x509', ...key, '-subj', '/CN=site.test', '-out', 'certificate.pem'], {
      cwd: folder,
    });
    const words = { FOLDER: folder, PORT: port, DIST: here('../../dist') };
    const template = await readFile(here('site/nginx.conf'), 'utf8');
    await writeFile(
      join(folder, 'nginx.conf'),
      template.replace(/\b(FOLDER|PORT|DIST)\b/g, (word) => words[word]),
    );
    await start(program('nginx'), ['-e', 'stderr', '-c', join(folder, 'nginx.conf')], { port, host: '127.0.0.1' });
  };

  const prepend = join(folder, 'prepend.php');
  /** Such as `https://www.site.test:PORT` for `www.site`. */
  const origin = (name: string) => `https://${name}.test:${port}`;
  const phpAt = (url: string) => {
    const { host, pathname } = new URL(url);
    return phpRunner(prepend, { HTTP_HOST: host, REQUEST_URI: pathname, HTTPS: 'on', REMOTE_ADDR: '127.0.0.1' });
  };
  try {
    await writeFile(prepend, `<?php define('ABSPATH', ${JSON.stringify(root)});`);
    await writeFile(log, '');
    const plugins = await layOut(root, { plugins: [PROBE] });
    await cp(here('site/wp-config.php'), join(root, 'wp-config.php'));
    await cp(here('site/optimiser.php'), join(root, 'wp-content/mu-plugins/optimiser.php'));
    await Promise.all([startDatabase(), startPhp(), startNginx()]);
    await install(phpAt(origin('www.site')), plugins);
    return { origin, phpAt, root, plugins, log: () => readFile(log, 'utf8'), close };
  } catch (error) {
    await close();
    throw error;
  }
}
