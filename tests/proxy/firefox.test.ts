import { launchFirefox } from '../support/firefox.js';
import { expect, test } from '../support/stage.js';

const WEBMCP = { 'dom.modelcontext.enabled': true, 'dom.modelcontext.testing.enabled': true };

for (const hasWebMcp of [false, true]) {
  test(`the core flow works in Firefox ${hasWebMcp ? 'with' : 'without'} its WebMCP preferences`, async ({ web }) => {
    const browser = await launchFirefox(hasWebMcp ? WEBMCP : {});
    try {
      const page = await browser.newPage();
      await page.goto(web.topPage());
      const first = web.sitePage(() => {
        tool('echo', (input) => input);
        tool('playground_impostor');
        tool('held');
        tool('leave', ({ url }) => never((location.href = url)));
      });
      const urls = [
        web.middlePage([first]),
        web.sitePage(() => tool('leave', ({ url }) => void (location.href = url))),
        web.site.serve('plain'),
      ];
      const story = await page.evaluate(async ([middle, second, plain]) => {
        const context = navigator.modelContext;
        const listed = async () =>
          (context ? await context.getTools() : proxy.tools.filter((tool) => tool.status === 'mirrored'))
            .map((tool) => tool.name)
            .sort();
        const call = (name, input) => (context ? context.invokeTool(name, input) : proxy.call(name, input));
        context?.registerTool({ name: 'held', description: 'd', execute: () => 'the host' });
        const proxy = await attach(addFrame(middle));
        await proxy.settled();
        const story = [
          Boolean(context),
          await listed(),
          await call('echo', { a: 1 }),
          await call('held', {}),
          (await call('leave', { url: second })).error.code,
        ];
        await proxy.settled();
        story.push(await listed());
        await call('leave', { url: plain });
        await proxy.settled();
        return [
          ...story,
          await listed(),
          proxy
            .timeline()
            .filter((record) => record.type === 'left')
            .map((record) => record.reason),
        ];
      }, urls);
      const hosts = hasWebMcp ? ['held'] : [];
      expect(story).toEqual([
        hasWebMcp,
        ['echo', 'held', 'leave'],
        { a: 1 },
        hasWebMcp ? 'the host' : 'held ran',
        'navigated',
        [...hosts, 'leave'],
        hosts,
        [expect.any(String), 'navigated'],
      ]);
    } finally {
      await browser.close();
    }
  });
}
