import { expect, test } from '../support/stage.js';
import { CONTENDERS, enter, LIFTED } from './support/contenders.js';
import { figure, median, printTable, withSpread } from './support/figures.js';

const ROUNDS = Number(process.env.TOOLHOIST_ROUNDS ?? 21);
const WARM_UP_ROUNDS = 3;

/** Milliseconds for each of `inTurn` bursts of `atOnce` calls. */
const timeCalls = ({ page }, name, input, inTurn, atOnce, leastLength) =>
  page.evaluate(
    async ([name, input, inTurn, atOnce, leastLength]) => {
      const tool = (await topTools()).find((tool) => tool.name === name);
      const began = performance.now();
      for (let turn = 0; turn < inTurn; turn++) {
        const results = await Promise.all(
          Array.from({ length: atOnce }, () => document.modelContext.executeTool(tool, input)),
        );
        if (results.some((text) => text.length < leastLength || text.startsWith('{"isError')))
          throw new Error(results[0]);
      }
      return (performance.now() - began) / inTurn;
    },
    [name, input, inTurn, atOnce, leastLength],
  );

const addOneTo = (count) => ({
  options: count > 79 ? LIFTED : undefined,
  prepare: (entry) => entry.register('held', count),
  async run(entry, contender) {
    await entry.page.evaluate(() => (window.toolChanges = 0));
    const time = await entry.register('added', 1);
    if (contender === 'toolhoist') expect(await entry.page.evaluate(() => toolChanges)).toBe(1);
    await entry.unregister(count);
    return time;
  },
});

const calling = (...how) => ({ prepare: (entry) => entry.addCallTools(), run: (entry) => timeCalls(entry, ...how) });

/** From the start of a navigation until the old page's tools have left the top page. */
const leaving = (rounds, destination) => ({
  rounds,
  contenders: ['relay', 'playground', 'toolhoist'],
  async run({ page, frame, addCallTools }, _, on) {
    const home = frame.url();
    await addCallTools();
    await page.evaluate(() => void (window.gone = when('gone', 'small')));
    const next = destination(home, on);
    const began = await frame.evaluate((url) => [clock(), (location.href = url)][0], next);
    const time = (await page.evaluate(() => gone)) - began;
    await frame.waitForURL(next);
    await frame.goto(home);
    return time;
  },
});

const WORK = {
  'One small call': calling('small', { id: 7 }, 200, 1, 20),
  '1,000 calls at once': calling('small', { id: 7 }, 1, 1000, 20),
  '1 MB result, 1,000 posts': calling('posts', { count: 1000 }, 2, 1, 950_000),
  '1 MB result, 18,000 small objects': calling('rows', { count: 18_000 }, 2, 1, 950_000),
  '1 MB result, text': calling('text', { count: 1000 }, 2, 1, 950_000),
  'The first 50 tools of a new top page, cold': { rounds: 15, isCold: true, run: (entry) => entry.register('t', 50) },
  '50 tools until listed': {
    async run(entry) {
      const time = await entry.register('t', 50);
      await entry.unregister(0);
      return time;
    },
  },
  'One tool added to 50': addOneTo(50),
  'One tool added to 500': addOneTo(500),
  'Stale tools, from page to page': leaving(11, (home) => `${home}?next`),
  'Stale tools, at a page with no script': leaving(3, (_, on) =>
    on.serve('{}', { headers: { 'content-type': 'application/json' } }),
  ),
};

for (const [placement, origin] of [
  ['cross-site', 'site'],
  ['same-origin', 'host'],
]) {
  test(`four contenders, ${placement}`, async ({ browser, web }) => {
    const rows = [];
    for (const [name, work] of Object.entries(WORK).filter(([name]) => name.match(process.env.TOOLHOIST_WORK ?? ''))) {
      const entries = (work.contenders ?? Object.keys(CONTENDERS)).map((contender) => ({ contender, samples: [] }));
      for (let round = work.isCold ? -1 : -WARM_UP_ROUNDS; round < (work.rounds ?? ROUNDS); round++) {
        // Each round starts with another contender, so that none always follows the same one.
        entries.push(entries.shift());
        for (const turn of entries) {
          if (work.isCold || !turn.entry) {
            await turn.entry?.page.close();
            turn.entry = await enter(browser, web, CONTENDERS[turn.contender], web[origin], work.options);
            await work.prepare?.(turn.entry);
            // The browser goes on starting and ending processes for a while.
            await turn.entry.page.waitForTimeout(200);
          }
          const time = await work.run(turn.entry, turn.contender, web[origin]);
          if (round >= 0) turn.samples.push(time);
        }
      }
      for (const { entry } of entries) await entry.page.close();
      const samples = Object.keys(CONTENDERS).map(
        (wanted) => entries.find(({ contender }) => contender === wanted)?.samples,
      );
      const [, relay, playground, toolhoist] = samples.map((times) => times && median(times));
      const ratios = [playground / toolhoist, toolhoist / relay].map((ratio) => `${figure(ratio)}x`);
      rows.push([name, ...samples.map((times) => (times ? withSpread(times) : '')), ...ratios]);
    }
    const contenders = ['No proxy', 'Bare relay', 'Playground', 'Toolhoist'];
    printTable([`ms, ${placement}`, ...contenders, "Playground's speed", "The relay's time"], rows);
  });
}
