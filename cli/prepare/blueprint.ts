/** Runs a Blueprint through Playground's own library, one step at a time, and lets no step pass that did nothing. */

import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { DOCUMENT_ROOT } from '../../sandbox/layout.js';
import type { Facts } from '../../sandbox/site/facts.js';
import { type Layer, stack, without } from '../../sandbox/site/image.js';
import { folderOf } from '../../sandbox/site/plugins.js';
import type { WordPress } from '../../sandbox/site/wordpress.js';
import { digest } from '../digest.js';
import type { PinnedFiles } from '../downloads.js';
import { readBlueprint } from '../site/blueprint-file.js';
import type { Report } from './job.js';
import { type BlueprintLibrary, type Plan, type PlannedStep, plan } from './plan.js';
import { asPlayground } from './playground.js';
import { cachingFetch } from './remote.js';

export interface BlueprintRun {
  path: string;
  /** The folder of Playground's packages, in the cache. */
  packages: string;
  wordpress: WordPress;
  facts: Facts;
  pinned: PinnedFiles;
  /** WordPress's. */
  version: string;
  /** The sandbox's own files, and the layers of `--plugin` by slug. */
  configuration: Layer;
  plugins: Map<string, Layer>;
  report(report: Report): void;
  activatePlugins(): Promise<void>;
}

/** Playground skips the first two in silence. */
const IMPOSSIBLE: Record<string, string> = {
  request: 'Playground no longer runs this step. Use runPHP.',
  setPhpIniEntry: 'Playground no longer runs this step. Call ini_set() in a must-use plugin.',
  defineSiteUrl: 'Each tab gives the site an address of its own.',
  enableMultisite: 'The sandbox has no multisite.',
  runWpInstallationWizard: 'WordPress is installed already.',
};

export async function runBlueprint(run: BlueprintRun): Promise<void> {
  const { path, wordpress, facts, report } = run;
  const { declaration, read } = readBlueprint(path);
  const load = (name: string) => import(pathToFileURL(join(run.packages, name, 'index.js')).href);
  const [library, { logger }]: [BlueprintLibrary, { logger: Console }] = await Promise.all([
    load('blueprints'),
    load('logger'),
  ]);
  const notify = (notice: unknown) => report({ notice: `Blueprint: ${notice}` });
  logger.warn = notify;
  globalThis.fetch = cachingFetch(run.pinned, notify);

  const sources = new Set([JSON.stringify(declaration)]);
  const streamBundledFile = async (file: string) => {
    const bytes = read(file);
    sources.add(digest([file, bytes]));
    return Object.assign(new File([bytes as Uint8Array<ArrayBuffer>], file), { filesize: bytes.length });
  };
  const failed = (label: string) => (error: Error) => {
    const idle = Object.values(facts.plugins).filter(({ failure }) => failure);
    const hints = idle.map(({ name, failure }) => `\n${name} was not active: ${failure}`);
    throw new Error(`${path} failed at ${label}: ${causeOf(error)}${hints.join('')}`);
  };

  const planned = await plan(library, declaration).catch((error) => {
    throw new Error(`${path} cannot be run: ${causeOf(error)}`);
  });
  for (const notice of differences(planned, run.version)) notify(notice);
  // Every step is checked before the first is run.
  const steps = [];
  for (const step of planned.steps) {
    const slug = directoryPlugin(step);
    if (slug && run.plugins.has(slug)) notify(`${step.label} is left out, since --plugin gives ${slug}`);
    else steps.push({ ...step, compiled: await compile(library, step, streamBundledFile).catch(failed(step.label)) });
  }

  let loginLabel = '';
  for (const { label, step, compiled } of steps) {
    report({ step: `${path}: ${label}` });
    const { login } = facts;
    await compiled.run(asPlayground(wordpress, facts, step?.step)).catch(failed(label));
    if (facts.login !== login) loginLabel = label;
    restoreOwnFiles(run, step?.step);
    await run.activatePlugins();
  }
  // Last, since a later step may make the user.
  if (facts.login) facts.login = await wordpress.findUsers([facts.login]).catch(failed(loginLabel));
  facts.landingPage = planned.landingPage ?? '/';
  facts.blueprint = digest([...sources].sort());
}

async function compile(library: BlueprintLibrary, { step, declaration }: PlannedStep, streamBundledFile: unknown) {
  if (step && Object.hasOwn(IMPOSSIBLE, step.step)) throw new Error(IMPOSSIBLE[step.step]);
  if (step?.step === 'runPHP' && !JSON.stringify(step.code ?? '<?').includes('<?')) {
    throw new Error('Its code has no <?php tag, so it would be printed and not run.');
  }
  return library.compileBlueprintV1(declaration, { streamBundledFile });
}

/** The slug of the plugin that a step would fetch from wordpress.org. A plugin's own Blueprint often names it so. */
function directoryPlugin({ step, declaration }: PlannedStep): string | undefined {
  const source = step?.step === 'installPlugin' ? (step.pluginData ?? step.pluginZipFile) : declaration.plugins?.[0];
  return typeof source === 'string' ? source : (source as { slug?: string } | undefined)?.slug;
}

/** A step may install another copy of a `--plugin`, or replace the whole of `wp-content`. */
function restoreOwnFiles({ wordpress, plugins, configuration }: BlueprintRun, step = 'installPlugin'): void {
  const { disk } = wordpress.runtime;
  let files = without('run-cli.php', disk.image);
  if (step === 'installPlugin' || step === 'importWordPressFiles') {
    for (const slug of plugins.keys()) files = without(folderOf(slug), files);
    disk.image = stack(files, without('wp-config.php', configuration), ...plugins.values());
  } else disk.image = files;
}

function differences({ wordpress, intl }: Plan, version: string): string[] {
  const isMet = wordpress === undefined || wordpress === 'latest' || `${version}.`.startsWith(`${wordpress}.`);
  return [
    ...(isMet
      ? []
      : [`it prefers WordPress ${JSON.stringify(wordpress)}, and runs on ${version}. --wordpress gives another`]),
    ...(intl ? ["it asks for intl, which the sandbox's PHP does not have"] : []),
  ];
}

/** Playground wraps causes in paragraphs of advice, and counts the steps of its own expanded list. */
function causeOf(error: Error): string {
  if (error.cause instanceof Error && error.name !== 'TypeError') return causeOf(error.cause);
  return String(error.message)
    .replace(/^Invalid Blueprint: .*?error\(s\):\s+|\s+(Please review your Blueprint|Response headers:).*/gs, '')
    .replace(/"\/steps\/\d+\/?/g, '"/')
    .replaceAll(`${DOCUMENT_ROOT}/`, '');
}
