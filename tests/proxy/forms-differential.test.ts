// Native Chromium is the oracle: the same forms are on a top page and in a frame, and the two must agree.

import { expect, test } from '../support/stage.js';
import { FIELDS, INPUTS } from './forms-cases.js';

/** `story` has what the page's handlers saw, and `handle` is what it does on submit. */
function recordEvents() {
  window.story = [];
  window.respond = (event, response) => {
    event.preventDefault();
    event.respondWith(response);
  };
  window.inShadow = (host, mode, innerHTML) => {
    const root = Object.assign(host.attachShadow({ mode }), { innerHTML });
    root.addEventListener('submit', (event) => handle(event));
    return root;
  };
  window.handle = (event) => respond(event, `sent ${[...new FormData(event.target)].join(' ')}`);
  for (const type of ['input', 'change', 'click', 'invalid', 'reset'])
    addEventListener(
      type,
      ({ target, bubbles }) => story.push(`${type} ${target.getAttribute('name')} ${bubbles}`),
      true,
    );
  for (const type of ['toolactivated', 'toolcancel'])
    document.modelContext.addEventListener(type, ({ toolName }) => story.push(`${type} ${toolName}`));
  document.addEventListener('submit', (event) => {
    story.push(`submit ${event.agentInvoked} ${event.submitter?.name}`);
    try {
      handle(event);
    } catch (error) {
      story.push(error.name);
    }
  });
}

/** Runs `act` with the forms on the top page, and then with them in a frame. `site` is where they are. */
async function bothWays(stage, body, act) {
  const { page, web } = stage;
  const markup = `<body><script>(${recordEvents})()</script>${body}`;
  await stage.openTop(markup);
  const native = await act(page.mainFrame(), () => page.evaluate(() => sleep(20)));
  const url = web.sitePage(undefined, { body: markup });
  await stage.openTop();
  await stage.open(url, { trusted: true, budget: { tools: 1000 } });
  const site = stage.frame(url);
  return { native, proxied: await act(site, () => site.evaluate(() => sleep(10)).then(() => stage.settled())) };
}

const listed = async () =>
  (await topTools()).map(({ name, title, description, inputSchema, annotations }) => ({
    name,
    title,
    description,
    annotations,
    // As text, since order counts.
    properties: Object.entries(inputSchema.properties).map((property) => JSON.stringify(property)),
    rest: JSON.stringify({ ...inputSchema, properties: 0 }),
  }));

/** Natively a failure is a rejection, and through the proxy a result that says why. */
function begin([name, input]) {
  window.caller = new AbortController();
  window.outcome = 'pending';
  const end = (text) => (window.outcome = text?.includes('"isError":true') ? 'fails' : text);
  window.ended = agentCall(name, input, { signal: caller.signal }).then(end, () => end('fails'));
}

const ALL_FORMS = Object.entries(FIELDS)
  .map(
    ([name, fields]) =>
      `<form id=${name} toolname=${name} tooldescription=d toolautosubmit novalidate>${fields}</form>`,
  )
  .join('');

test('every kind of field has the same schema, and takes, refuses and announces values alike', async ({
  stage,
  page,
}) => {
  const { native, proxied } = await bothWays(stage, ALL_FORMS, async (site, settle) => {
    await settle();
    const tools = await page.evaluate(listed);
    const calls = [];
    for (const [name, inputs] of Object.entries(INPUTS)) {
      for (const input of inputs) {
        const outcome = await page.evaluate(`(${begin})(${JSON.stringify([name, input])}), ended`);
        calls.push(`${name} ${JSON.stringify(input)}: ${outcome}; ${await site.evaluate(() => story.splice(0))}`);
      }
    }
    return { tools, calls };
  });
  expect(native.tools).toHaveLength(Object.keys(FIELDS).length);
  expect(native.calls).toContainEqual(expect.stringMatching(/^numbers {"a":5}: sent a,5 /));
  expect(proxied).toEqual(native);
});

const FORM = (attributes = '', buttons = '<button name=go id=go>Go</button>') =>
  `<form id=f toolname=t tooldescription=d ${attributes}><label id=l>Word <input name=word id=word required></label>${buttons}</form>`;
const AUTO = FORM('toolautosubmit');

/** A form, what the page does before the call, and what it does after. */
const STORIES = {
  'an object': [AUTO, 'handle = (event) => respond(event, sleep(1).then(() => ({ a: [1] })))'],
  'no value': [AUTO, 'handle = (event) => respond(event, Promise.resolve())'],
  'a rejection': [AUTO, 'handle = (event) => respond(event, Promise.reject(new Error("expected")))'],
  'two responses': [AUTO, 'handle = (event) => (respond(event, "first"), respond(event, "second"))'],
  'no response': [AUTO, 'handle = (event) => event.preventDefault()'],
  'a response too early': [
    AUTO,
    'handle = (event) => { try { event.respondWith(1) } finally { event.preventDefault() } }',
  ],
  'a response too late': [
    AUTO,
    'handle = (event) => (window.kept = event).preventDefault()',
    'try { kept.respondWith(1) } catch (error) { story.push(error.name) }',
  ],
  'an invalid field': [AUTO, 'word.pattern = "x"'],
  'a button that skips validation': [AUTO, 'word.pattern = "x"; go.formNoValidate = true'],
  'no button': [FORM('toolautosubmit', '')],
  'a disabled button first': [
    FORM('toolautosubmit', '<button name=off disabled></button><input type=image name=picture>'),
  ],
  'an image button first': [FORM('toolautosubmit', '<input type=image name=picture><button name=go></button>')],
  'an open shadow root': ['<p id=host></p>', `inShadow(host, 'open', '${AUTO}')`],
  'a closed shadow root': [
    '<p id=host></p>',
    `window.root = inShadow(host, 'closed', '${FORM()}')`,
    'root.querySelector("button").click()',
  ],
  'a reset in a shadow root': [
    '<p id=host></p>',
    `window.root = inShadow(host, 'open', '${FORM()}')`,
    'root.firstChild.reset()',
  ],
  'a change in a shadow root': [
    '<p id=host></p>',
    `window.root = inShadow(host, 'open', '${FORM()}')`,
    'root.querySelector("input").name = "other"',
  ],
  'a dialog': [`<dialog open>${FORM('toolautosubmit method=dialog')}</dialog>`, 'handle = () => {}'],
  'another frame': [
    `${FORM('toolautosubmit target=other action=/none')}<iframe name=other></iframe>`,
    'handle = () => {}',
  ],
  'submit() in the handler': [
    `${FORM('toolautosubmit target=other action=/none')}<iframe name=other></iframe>`,
    'handle = (event) => (event.preventDefault(), f.submit())',
  ],
  'removal in the handler': [AUTO, 'handle = (event) => (respond(event, sleep(5).then(() => "done")), f.remove())'],
  'a reset in the handler': [AUTO, 'handle = (event) => (respond(event, never()), f.reset())'],
  'a change in the handler': [AUTO, 'handle = (event) => (respond(event, never()), word.disabled = true)'],
  'a reset while responding': [AUTO, 'handle = (event) => respond(event, never())', 'f.reset()'],
  'removal while responding': [AUTO, 'handle = (event) => respond(event, never())', 'f.remove()'],
  waiting: [FORM(), '', 'story.push(document.activeElement.id, word.value)'],
  'waiting with no button': [FORM('', ''), '', 'story.push(word.value)'],
  'a click': [FORM(), '', 'word.value += " too"; go.click()'],
  'a second click': [FORM(), '', 'go.click(); sleep(1).then(() => go.click())'],
  'a click on an invalid form': [FORM(), '', 'word.value = ""; go.click()'],
  'a check of validity': [FORM(), '', 'word.value = ""; f.checkValidity()'],
  'a made-up event': [FORM(), '', 'f.dispatchEvent(new SubmitEvent("submit", { bubbles: true, cancelable: true }))'],
  'a reset': [FORM(), '', 'f.reset()'],
  'a prevented reset': [FORM(), 'f.onreset = () => false', 'f.reset()'],
  removal: [FORM(), '', 'f.remove()'],
  'a new name': [FORM(), '', 'f.setAttribute("toolname", "u")'],
  'no name': [FORM(), '', 'f.removeAttribute("toolname")'],
  'a new description': [FORM(), '', 'f.setAttribute("tooldescription", "e")'],
  'no description': [FORM(), '', 'f.removeAttribute("tooldescription")'],
  'a title': [FORM(), '', 'f.setAttribute("tooltitle", "Title")'],
  'toolautosubmit, later': [FORM(), '', 'f.setAttribute("toolautosubmit", "")'],
  'a new field': [FORM(), '', 'f.insertAdjacentHTML("beforeend", "<p><input name=more></p>")'],
  'a changed field': [FORM(), '', 'word.required = false'],
  'an unrelated change': [FORM(), '', 'f.className = "busy"; f.append("text")'],
  'a copy in its place': [FORM(), '', 'f.replaceWith(f.cloneNode(true))'],
  'a second of that name': [FORM() + FORM('tooltitle=Second')],
  'an abort': [FORM(), '', 'abort'],
};

const STAY_PENDING = [
  'waiting',
  'a check of validity',
  'a made-up event',
  'a prevented reset',
  'an unrelated change',
  'a second of that name',
];

test.describe(() => {
  test.use({ allowedErrors: /expected/ });
  test.slow();

  test('submitting, resetting, removing and changing a form end its call alike', async ({ stage, page }) => {
    const { native, proxied } = await bothWays(stage, '<main id=main></main>', async (site, settle) => {
      const endings = {};
      await site.evaluate(() => void (window.usual = handle));
      for (const [name, [markup, before = '', after = '']] of Object.entries(STORIES)) {
        await site.evaluate(`main.innerHTML = ${JSON.stringify(markup)}; handle = usual; ${before}; 0`);
        await settle();
        await site.evaluate(() => (story.length = 0));
        await page.evaluate(begin, ['t', { word: 'hello' }]);
        await settle();
        await (after === 'abort' ? page.evaluate(() => caller.abort()) : site.evaluate(`${after}; 0`));
        await settle();
        if (!STAY_PENDING.includes(name)) await page.evaluate(() => Promise.race([ended, sleep(5000)]));
        const outcome = await page.evaluate(() => String(outcome));
        endings[name] =
          `${outcome}; ${await site.evaluate(() => story)}; ${JSON.stringify(await page.evaluate(listed))}`;
        await site.evaluate(() => main.replaceChildren());
        await page.evaluate(() => caller.abort());
        await settle();
      }
      return endings;
    });
    expect(native['a click']).toMatch(/^sent word,hello too; .*submit true go/);
    expect(native.waiting).toMatch(/^pending/);
    expect(proxied).toEqual(native);
  });
});

test("a form that navigates sends the same request, and gives the next page in place of Chromium's null", async ({
  stage,
  web,
}) => {
  const requests = [];
  const action = web.site.route(async (request, response) => {
    requests.push(`${request.method} ${(await request.toArray()).join('')}`);
    response.writeHead(303, { location: next }).end();
  });
  const next = web.sitePage(() => tool('next'));
  const form = FORM(
    `toolautosubmit method=post action=${action}`,
    '<input type=hidden name=nonce value=n><button name=go value=1></button>',
  );
  const { native, proxied } = await bothWays(
    stage,
    `${form}<script>handle = () => {}</script>`,
    async (site, settle) => {
      await settle();
      const result = await stage.agentCall('t', { word: 'é & ü' });
      await site.waitForURL(next);
      return result;
    },
  );
  expect(native).toBeNull();
  expect(JSON.parse(proxied)).toMatchObject({ url: next, status: 200, tools: ['next'] });
  expect(requests).toEqual(Array(2).fill('POST word=%C3%A9+%26+%C3%BC&nonce=n&go=1'));
});
