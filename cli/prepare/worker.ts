/** Makes a site's layer with the PHP that browsers run, so that no visitor waits for an installer or a Blueprint. */

import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { parentPort, workerData } from 'node:worker_threads';
import { DOCUMENT_ROOT } from '../../sandbox/layout.js';
import { PHP_LIBRARY, phpLoader } from '../../sandbox/manifest.js';
import { beginningNow, PREPARED_URL } from '../../sandbox/site/facts.js';
import { aMomentAgo, difference, LONG_AGO, packLayer, stack, unpackLayer } from '../../sandbox/site/image.js';
import { activate, inOrderOfNeed, pluginLayer } from '../../sandbox/site/plugins.js';
import { startPhp } from '../../sandbox/site/runtime.js';
import { configurationLayer, WordPress } from '../../sandbox/site/wordpress.js';
import { WordPressSource } from '../site/wordpress-source.js';
import { runBlueprint } from './blueprint.js';
import { type Configuration, type Job, OUTPUT, type Report } from './job.js';

const STANDARD_ROLES = ['administrator', 'editor', 'author', 'contributor', 'subscriber'];

/** What these complain of, on a PHP newer than they are, is nothing that the user can mend. */
const BLUEPRINT_HELPERS = /^phar:|^wp-content\/plugins\/wordpress-importer\//;

const job: Job = workerData;
const report = (report: Report) => parentPort?.postMessage(report);
const layerIn = async (file: string, modified: number) => unpackLayer(await readFile(file), modified).layer;
const facts = beginningNow({ url: PREPARED_URL, constants: {}, landingPage: '/', plugins: {}, log: [] });

// A Blueprint may move a file, which must then be one that a build has too.
const source = new WordPressSource(job.wordpress, job.pinned.sqlite);
const [software, remoteFiles] = [source.layer('full'), source.remoteFiles('full')];

function readRemote(path: string): Uint8Array {
  const read = remoteFiles.get(path);
  if (!read) throw new Error(`${job.wordpress} has changed.`);
  return new Uint8Array(read());
}

// Node.js 20 has no JavaScript promise integration.
const build = 'asyncify';
const [library, loader, module] = await Promise.all([
  ...[PHP_LIBRARY, phpLoader(build)].map((path) => import(pathToFileURL(join(job.php.scripts, path)).href)),
  readFile(job.php.wasm[build]).then((bytes) => WebAssembly.compile(bytes)),
]);
const runtime = await startPhp({ library, loader, module, build, release: job.php.release }, 'cli', readRemote);
const wordpress = new WordPress(runtime, new URL(PREPARED_URL), (complaints) =>
  facts.log.push(...complaints.filter(({ file = '' }) => !BLUEPRINT_HELPERS.test(file))),
);
const configuration = configurationLayer(software);
wordpress.setConstants(facts.constants);

await (job.configure ? configure(job.configure) : install());
report({ done: true });

async function install(): Promise<void> {
  report({ step: 'Installing WordPress' });
  // What is compiled here serves every tab, so it is worth PHP's usual optimising.
  await library.setPhpIniEntries(runtime.php, { 'opcache.optimization_level': '0x7FFEBFFF' });
  const base = stack(software, configuration);
  runtime.disk.image = base;
  await wordpress.install();
  // The first page view fills caches in the database. The others only compile what a tab will need.
  await visit('index.php');
  await writeFile(join(job.output, OUTPUT.site), packLayer(difference(base, runtime.disk.image)));
  const cookies = (await wordpress.logIn('administrator', '')).map((header) => header.split(';')[0]);
  await visit('wp-admin/index.php', cookies.join('; '));
  await writeFile(join(job.output, OUTPUT.compiled), packLayer(runtime.compiled.image));
}

async function visit(script: string, cookie = ''): Promise<void> {
  const path = wordpress.url.pathname + script;
  const relativeUri = path.replace(/index\.php$/, '');
  await wordpress.run({
    scriptPath: `${DOCUMENT_ROOT}/${script}`,
    relativeUri,
    headers: { cookie },
    $_SERVER: { PHP_SELF: path },
  });
}

async function configure({ installed, plugins, blueprint }: Configuration): Promise<void> {
  const layers = new Map(plugins.map(({ slug, zip }) => [slug, pluginLayer(zip, aMomentAgo())]));
  const base = stack(software, configuration, ...layers.values());
  runtime.disk.image = stack(base, await layerIn(join(installed, OUTPUT.site), aMomentAgo()));
  runtime.compiled.image = stack(await layerIn(join(installed, OUTPUT.compiled), LONG_AGO));

  /** One that requires another is tried again after each step, which may have supplied that. */
  const activatePlugins = async () => {
    for (const plugin of inOrderOfNeed(plugins)) {
      const known = facts.plugins[plugin.slug];
      if (known && !(known.failure && plugin.requires.length > 0)) continue;
      report({ step: `Activating ${plugin.name}` });
      await activate(wordpress, facts, plugin);
    }
  };
  await activatePlugins();
  if (blueprint) {
    await runBlueprint({
      ...blueprint,
      wordpress,
      facts,
      pinned: job.pinned,
      version: source.version,
      configuration,
      plugins: layers,
      report,
      activatePlugins,
    });
  }
  // After the Blueprint, whose own users keep the names and numbers that they have in Playground.
  await wordpress.findUsers(STANDARD_ROLES);
  await writeFile(join(job.output, OUTPUT.site), packLayer(difference(base, runtime.disk.image), facts));
}
