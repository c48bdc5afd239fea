/** The download cache, through the real npm and a registry on loopback. */

import { type ChildProcess, spawn } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { readdirSync, readFileSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { createServer, type Server, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { expect, test } from '@playwright/test';
import { buildSync } from 'esbuild';
import { create } from 'tar';
import { Scratch } from './sandbox.js';

let scratch: Scratch;
let registry: Server;
let tarball: Buffer;
/** Requests for the tarball, which each test answers when it chooses. */
let downloads: ServerResponse[];
let children: ChildProcess[];

test.beforeEach(async () => {
  scratch = new Scratch();
  [downloads, children] = [[], []];
  scratch.write('package', {
    'package.json': '{"name":"sample","version":"1.0.0"}',
    'kept/a.txt': 'a',
    'other.txt': '',
  });
  create({ sync: true, gzip: true, cwd: scratch.root, file: join(scratch.root, 'sample.tgz') }, ['package']);
  tarball = readFileSync(join(scratch.root, 'sample.tgz'));

  registry = createServer(({ url, headers }, response) => {
    if (url === '/sample.tgz') return void downloads.push(response);
    if (url !== '/sample') return void response.writeHead(404).end('{}');
    const release = { name: 'sample', version: '1.0.0', dist: { tarball: `http://${headers.host}/sample.tgz` } };
    response.end(JSON.stringify({ name: 'sample', 'dist-tags': { latest: '1.0.0' }, versions: { '1.0.0': release } }));
  });
  await once(registry.listen(0, '127.0.0.1'), 'listening');

  const contents = `import { cached } from './cache.js';
    cached(JSON.parse(process.argv[2]), console.error).then(console.log, (error) => console.error(error.message));`;
  const resolveDir = fileURLToPath(new URL('../../cli', import.meta.url));
  buildSync({
    stdin: { contents, resolveDir },
    bundle: true,
    platform: 'node',
    outfile: join(scratch.root, 'fetch.cjs'),
  });
});

test.afterEach(() => {
  for (const child of children) if (child.exitCode === null && child.signalCode === null) interrupt(child);
  registry.close().closeAllConnections();
  scratch.remove();
});

/** With its npm, as a terminal would. */
const interrupt = (child: ChildProcess) => process.kill(-Number(child.pid), 'SIGKILL');
const cacheEntries = () => readdirSync(join(scratch.root, 'cache'));

function fetchSample(pin = {}, env = {}) {
  const sha256 = createHash('sha256').update(tarball).digest('hex');
  const sample = { label: 'Sample', spec: 'sample@1.0.0', sha256, keep: ['kept'], ...pin };
  const child = spawn(process.execPath, ['fetch.cjs', JSON.stringify(sample)], {
    cwd: scratch.root,
    detached: true,
    env: {
      PATH: process.env.PATH,
      HOME: scratch.root,
      TOOLHOIST_CACHE: join(scratch.root, 'cache'),
      npm_config_registry: `http://127.0.0.1:${(registry.address() as AddressInfo).port}`,
      npm_config_cache: join(scratch.root, `npm-${children.length}`),
      npm_config_update_notifier: 'false',
      ...env,
    },
  });
  children.push(child);
  const output = Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')]);
  return output.then(([folder, messages]) => ({ folder: folder.trim(), messages }));
}

/** Waits for `count` requests for the tarball. */
async function requested(count: number): Promise<ServerResponse[]> {
  await expect.poll(() => downloads.length, { timeout: 40_000 }).toBe(count);
  return downloads.splice(0);
}

test('two runs at once end with one complete folder, which later runs use with no download', async () => {
  const runs = [fetchSample(), fetchSample()];
  for (const download of await requested(2)) download.end(tarball);
  const [first, second] = await Promise.all(runs);
  expect(first.messages).toContain('Downloading Sample, on first use only');
  expect(second.folder).toBe(first.folder);
  expect(readdirSync(first.folder, { recursive: true })).toEqual(['.seal', 'kept', join('kept', 'a.txt')]);
  expect(cacheEntries()).toHaveLength(1);
  expect(await fetchSample({}, { PATH: '' })).toEqual({ folder: first.folder, messages: '' });
});

test('a run that is killed leaves nothing that passes for the package, and its remains are cleared later', async () => {
  const killed = fetchSample();
  (await requested(1))[0].write(tarball.subarray(0, 50));
  interrupt(children[0]);
  await killed;
  expect(cacheEntries()).toEqual([expect.stringMatching(/^partial-/)]);

  utimesSync(join(scratch.root, 'cache', cacheEntries()[0]), 0, 0);
  const retry = fetchSample();
  (await requested(1))[0].end(tarball);
  expect(readFileSync(join((await retry).folder, 'kept/a.txt'), 'utf8')).toBe('a');
  expect(cacheEntries()).toEqual([expect.stringMatching(/^sample-1\.0\.0-/)]);
});

test('a damaged or missing file is fetched again, and one that was only touched is not', async () => {
  const fetchOnce = async () => {
    const run = fetchSample();
    (await requested(1))[0].end(tarball);
    return join((await run).folder, 'kept/a.txt');
  };
  const file = await fetchOnce();
  utimesSync(file, 0, 0);
  expect((await fetchSample({}, { PATH: '' })).messages).toBe('');
  for (const damage of [() => writeFileSync(file, 'b'), () => rmSync(file)]) {
    damage();
    expect(readFileSync(await fetchOnce(), 'utf8')).toBe('a');
  }
  expect(cacheEntries()).toHaveLength(1);
});

test("the project's .npmrc applies, and its package.json does not", async () => {
  const devEngines = { packageManager: { name: 'pnpm', version: '^12.0.0', onFail: 'download' } };
  scratch.write('package.json', JSON.stringify({ name: 'made-by-pnpm-init', devEngines }));
  scratch.write('.npmrc', `registry=http://127.0.0.1:${(registry.address() as AddressInfo).port}`);
  const run = fetchSample({}, { npm_config_registry: undefined });
  (await requested(1))[0].end(tarball);
  expect(readFileSync(join((await run).folder, 'kept/a.txt'), 'utf8')).toBe('a');
});

test('a tarball with another checksum is discarded', async () => {
  const run = fetchSample({ sha256: '0'.repeat(64) });
  (await requested(1))[0].end(tarball);
  expect((await run).messages).toMatch(/sample@1\.0\.0 has the SHA-256 \w{64}, not 0{64}, and was discarded/);
  expect(cacheEntries()).toEqual([]);
});

test('a failure names its cause', async () => {
  expect((await fetchSample({ spec: 'absent@1.0.0' })).messages).toMatch(/Could not download Sample.*404/s);
  expect((await fetchSample({}, { PATH: '' })).messages).toContain('npm is not on the PATH');
  const unwritable = { TOOLHOIST_CACHE: join(scratch.root, 'sample.tgz', 'cache') };
  expect((await fetchSample({}, unwritable)).messages).toMatch(/Cannot write to the cache: .*Set TOOLHOIST_CACHE/);
  expect(cacheEntries()).toEqual([]);
});
