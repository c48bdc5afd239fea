/** Our WordPress, in the shape that Playground's steps command. */

import { createHash } from 'node:crypto';
import { stripVTControlCharacters } from 'node:util';
import type { PHPResponse, PHPRunOptions } from '@php-wasm/universal';
import { DOCUMENT_ROOT } from '../../sandbox/layout.js';
import blueprintScript from '../../sandbox/php/blueprint.php';
import type { Facts } from '../../sandbox/site/facts.js';
import { textOf } from '../../sandbox/site/log.js';
import { PRELOAD_FOLDER } from '../../sandbox/site/runtime.js';
import type { Constants, WordPress } from '../../sandbox/site/wordpress.js';

/** Where `blueprint.php` looks for the answer to a request. */
const FETCHED_FOLDER = '/tmp/fetched';
const OWN_CONSTANTS = ['WP_HOME', 'WP_SITEURL', 'TOOLHOIST_ALLOWED_HOSTS'];

/** These steps go on after a failure, and only print or log it. */
const QUIET_FAILURES: Record<string, (response: PHPResponse) => string | undefined> = {
  runSql: ({ errors }) => /WordPress database error (.*?) (for query|made by) /s.exec(textOf(errors))?.[1],
  importWxr({ text, errors }) {
    if (errors.includes('Cannot use object of type WP_Error as array')) return 'Its file is not a WXR export.';
    // An unknown author's posts go to the administrator, which is no failure.
    const line = /(Failed to import(?! author)|Sorry, there has been an error).*?(?=<br|<\/p>)/.exec(text)?.[0];
    return line && textOf(line).replace(/&#(\d+);/g, (_, code) => String.fromCodePoint(code));
  },
};

export function asPlayground(wordpress: WordPress, facts: Facts, step = ''): object {
  const { php } = wordpress.runtime;
  const absoluteUrl = wordpress.url.href.slice(0, -1);
  php.writeFile(`${PRELOAD_FOLDER}/blueprint.php`, blueprintScript);

  const own = {
    absoluteUrl,
    documentRoot: DOCUMENT_ROOT,

    defineConstant(name: string, value: Constants[string]): void {
      if (name === 'PLAYGROUND_AUTO_LOGIN_AS_USER') facts.login = String(value);
      else if (OWN_CONSTANTS.includes(name)) {
        if (value !== absoluteUrl) throw new Error(`The sandbox sets ${name} itself.`);
      } else if (typeof value === 'object') throw new Error(`${name} must be a string, a number or a boolean.`);
      else facts.constants[name] = value;
      wordpress.setConstants(facts.constants);
    },

    async run(options: PHPRunOptions): Promise<PHPResponse> {
      const { IMPORT_FILE, FETCH_ATTACHMENTS } = options.env ?? {};
      if (IMPORT_FILE && FETCH_ATTACHMENTS === 'true') await fetchAttachments(wordpress, IMPORT_FILE);
      const { response, fatal } = await wordpress.run(options);
      const stopped = response.exitCode !== 0 || response.httpStatusCode >= 400;
      const failure = QUIET_FAILURES[step]?.(response) ?? fatal;
      if (failure) throw new Error(failure);
      if (!stopped) return response;
      const said = /^Error: .*/ms.exec(stripVTControlCharacters(response.errors))?.[0] ?? textOf(response.text);
      throw new Error(said.trim().slice(-1000) || `PHP ended with the code ${response.exitCode}.`);
    },
  };
  return new Proxy(own, {
    get(_, name) {
      const member = Reflect.get(name in own ? own : php, name);
      return typeof member === 'function' ? member.bind(php) : member;
    },
  });
}

/** PHP has no network, so it finds them waiting. */
async function fetchAttachments({ runtime: { php } }: WordPress, wxr: string): Promise<void> {
  php.mkdir(FETCHED_FOLDER);
  const addresses = php.readFileAsText(wxr).matchAll(/<wp:attachment_url>\s*(?:<!\[CDATA\[(.*?)\]\]>|([^<]*?))\s*</g);
  for (const [, verbatim, escaped = ''] of addresses) {
    const url = verbatim ?? escaped.replaceAll('&amp;', '&');
    const response = await fetch(url).catch((error) => {
      throw new Error(`${error.message} With "fetchAttachments": false the rest is imported.`);
    });
    const name = createHash('md5').update(url).digest('hex');
    php.writeFile(`${FETCHED_FOLDER}/${name}`, new Uint8Array(await response.arrayBuffer()));
  }
}
