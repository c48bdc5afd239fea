// The plugin works with no host, so it repeats two of the core's rules. The core's tests read the same tables.

import { readFileSync } from 'node:fs';
import { expect, test } from '@playwright/test';
import { isWithin } from '../../wordpress/src/client/urls.js';
import { failureOf } from '../../wordpress/src/failure.js';

const table = (name: string) =>
  JSON.parse(readFileSync(new URL(`../../fixtures/cases/${name}.json`, import.meta.url), 'utf8'));

test('a URL is within the site or outside it', () => {
  const { site, within, outside } = table('site-urls');
  expect([...within, ...outside].filter((url) => isWithin(new URL(url), site))).toEqual(within);
});

test('a throw becomes a failure with the documented members and no others', () => {
  const { cases } = table('failures');
  expect(cases.map(({ thrown }) => failureOf(thrown))).toEqual(
    cases.map(({ text, error }) => ({ isError: true, content: [{ type: 'text', text }], error })),
  );
});
