/** Asks WordPress what its plugins added: through PHP in the sandbox, and as a logged-in browser on a running site. */

import type { Account, Found } from '../../crates/check/js/run.js';
import type { RunningSite, SandboxSite } from '../session/index.js';
import accountScript from './php/account.php';
import findPagesScript from './php/find-pages.php';
import makeSamplesScript from './php/make-samples.php';

export interface Inquiries {
  findPages(): Promise<Found[]>;
  makeSamples(pages: Found[]): Promise<(string | null)[]>;
  readAccount(): Promise<Partial<Account>>;
}

/** The inspector runs this in a browser. */
export function inSandbox(site: Pick<SandboxSite, 'plugins' | 'runScript'>): Inquiries {
  const { plugins } = site;
  const ask = async (script: string, input: unknown) => {
    const bytes = String.fromCharCode(...new TextEncoder().encode(JSON.stringify(input)));
    const output = await site.runScript(script.replace('%INPUT%', btoa(bytes)));
    // A plugin may print something of its own, before or after.
    const answer = output.split('\n').findLast((line) => line.startsWith('{"toolhoist":'));
    if (!answer) throw new Error('WordPress stopped before it could answer. Does a plugin call exit() as it loads?');
    return JSON.parse(answer).toolhoist;
  };
  return {
    async findPages() {
      const sides = await Promise.all([false, true].map((admin) => ask(findPagesScript, { plugins, admin })));
      return [...new Map(sides.flat().map((page: Found) => [`${page.kind} ${page.subject}`, page])).values()];
    },
    makeSamples: (pages) => ask(makeSamplesScript, pages),
    readAccount: () => ask(accountScript, plugins),
  };
}

export function onSite(site: RunningSite): Inquiries {
  const { adminUrl, survey } = site;
  return {
    findPages: async () => (await site.backstage()).evaluate(findOnSite, { adminUrl, restRoot: survey.restRoot }),
    makeSamples: async (pages) => pages.map(() => null),
    async readAccount() {
      if (!site.hasLogin()) return {};
      // A site without the plugin, and one that keeps the report from this user, answer with an error.
      const read = (url: string) => fetch(url).then((response) => (response.ok ? response.json() : {}));
      return (await site.backstage()).evaluate(read, `${adminUrl}admin-ajax.php?action=toolhoist_abilities`);
    },
  };
}

/** Runs on the site's origin. It is sent as its source text, so it may use nothing from this module. */
async function findOnSite({ adminUrl, restRoot }: { adminUrl?: string; restRoot?: string }): Promise<Found[]> {
  const found: Found[] = [];
  const add = (kind: Found['kind'], subject: string, address: unknown, base?: string) => {
    const url = typeof address === 'string' && URL.parse(address, base)?.href;
    if (url) found.push({ kind, subject, url, isChecked: true });
  };
  const rest = (route: string, query: string) =>
    fetch(`${restRoot}${route}${restRoot?.includes('?') ? '&' : '?'}${query}`, { credentials: 'omit' })
      .then((response) => (response.ok ? response.json() : []))
      .catch(() => []);
  type Listed = { slug: string; rest_namespace: string; rest_base: string; has_archive?: unknown };
  const added = async (route: string) =>
    Object.values<Listed>(restRoot ? await rest(route, '') : {}).filter(
      ({ slug }) => !/^(post|page|attachment|category|post_tag|nav_menu(_item)?|wp_.*)$/.test(slug),
    );
  const newest = async (type: Listed) =>
    (await rest(`${type.rest_namespace}/${type.rest_base}`, 'per_page=1&_fields=link'))[0]?.link;

  for (const type of await added('wp/v2/types')) {
    add('single', type.slug, await newest(type));
    if (type.has_archive)
      add('archive', type.slug, `?post_type=${type.slug}`, restRoot?.split(/index\.php|wp-json\/|\?/)[0]);
  }
  for (const taxonomy of await added('wp/v2/taxonomies')) add('term_archive', taxonomy.slug, await newest(taxonomy));
  // Parsed and not opened, so that none of its scripts runs. A visitor is sent to the login page, which has no menu.
  const dashboard = await fetch(`${adminUrl}index.php`).then(
    (response) => response.text(),
    () => '',
  );
  for (const link of new DOMParser().parseFromString(dashboard, 'text/html').querySelectorAll('#adminmenu a[href]')) {
    add('menu_link', '', link.getAttribute('href'), adminUrl);
  }
  return found;
}
