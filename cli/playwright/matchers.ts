import { expect as base, type Expect, type ExpectMatcherState, type MatcherReturnType } from '@playwright/test';
import { TestSite } from './site.js';
import type { Site } from './types.js';

interface Waiting {
  timeout?: number;
}

function own(site: Site): TestSite {
  if (site instanceof TestSite) return site;
  throw new TypeError('This matcher takes the `site` fixture, as in expect(site).');
}

function verdict(state: ExpectMatcherState, name: string, expected: unknown, faults: string[]): MatcherReturnType {
  const hint = state.utils.matcherHint(name, 'site', JSON.stringify(expected), { isNot: state.isNot });
  // Playwright turns `pass` round for `.not`, and these faults already allow for it.
  return { name, pass: (faults.length === 0) !== state.isNot, message: () => [hint, '', ...faults].join('\n') };
}

const matchers = {
  /** An agent can call the tool. With `.not`, it cannot, and the page has settled. */
  async toHaveTool(
    this: ExpectMatcherState,
    site: Site,
    name: string,
    { timeout }: Waiting = {},
  ): Promise<MatcherReturnType> {
    const expectation = this.isNot ? { absent: [name] } : { present: [name] };
    return verdict(this, 'toHaveTool', name, await own(site).unmet(expectation, timeout ?? this.timeout));
  },

  /** The page has settled with these tools and no other, in any order. */
  async toHaveTools(
    this: ExpectMatcherState,
    site: Site,
    names: string[],
    { timeout }: Waiting = {},
  ): Promise<MatcherReturnType> {
    if (this.isNot) throw new TypeError('Name the tool that must be absent: expect(site).not.toHaveTool(name).');
    return verdict(this, 'toHaveTools', names, await own(site).unmet({ exactly: names }, timeout ?? this.timeout));
  },
};

/** Playwright's `expect`, with matchers that wait for a site's tools. In a name, `*` stands for any run of characters. */
export const expect: Expect<typeof matchers> = base.extend(matchers);
