// One table that runs unchanged on a top page and in a frame. Each function is sent to its page as text.

/** Arguments for `registerTool`. `named` makes a valid tool with these members changed. */
export function registrations() {
  let count = 0;
  const named = (members = {}, options = undefined) => [
    { name: `t${count++}`, description: 'd', execute() {}, ...members },
    options,
  ];
  const cycle = {};
  cycle.self = cycle;
  const aborted = { signal: AbortSignal.abort(new RangeError('why')) };
  const object = (more) => ({ inputSchema: { type: 'object', ...more } });
  const names = [
    'a',
    'A',
    'a.b-c_9',
    '-',
    'n'.repeat(128),
    'n'.repeat(129),
    '',
    'a b',
    'a/b',
    'é',
    'a\n',
    'a',
    5,
    null,
    undefined,
    Symbol(),
    '__proto__',
    'constructor',
    'then',
  ];
  const texts = ['', ' ', 'é𝄞\u202e\0\u2028<b>"\\', 'lone \ud800', 5, null, undefined, { toString: () => 'made' }];
  const origins = [
    [],
    ['https://a.example/p'],
    ['http://localhost:1'],
    ['http://x.localhost'],
    ['http://127.0.0.2'],
    ['http://[::1]'],
    ['wss://a.example'],
    ['blob:https://a.example/x'],
    ['file:///a'],
    new Set(['https://a.example']),
    ['http://a.example'],
    ['http://localhost.example'],
    ['*'],
    ['data:,a'],
    'https://a.example',
    null,
    {},
  ];
  return [
    [],
    [null],
    ['text'],
    ...names.map((name) => named({ name })),
    ...texts.flatMap((text) => [named({ description: text }), named({ title: text })]),
    ...[undefined, null, 'f', {}].map((execute) => named({ execute })),
    ...[null, 'x', 5, () => {}, cycle, { toJSON() {} }, { big: 1n }].map((inputSchema) => named({ inputSchema })),
    named(object({ z: 1, a: 2, 10: 3, 9: 4 })),
    named(
      object({ numbers: [0.1 + 0.2, 1e21, 5e-324, 2 ** 53 + 2, -0, Number.NaN], gone: undefined, date: new Date(0) }),
    ),
    named(object({ properties: { '\ud800': { description: '\udfff𝄞' } }, default: [] })),
    named({ inputSchema: { toJSON: () => ({ type: 'object', made: true }) } }),
    ...[
      null,
      [],
      {},
      'x',
      cycle,
      { readOnlyHint: 'yes', debugging: 1, consequentialHint: true },
      { readOnlyHint: 0, other: () => {} },
      Object.create({ readOnlyHint: true }),
    ].map((annotations) => named({ annotations })),
    ...[5, null, cycle, { type: 'string' }].map((outputSchema) => named({ outputSchema })),
    ...[null, 'x', {}, { signal: null }, { signal: {} }, { signal: undefined }, aborted].map((options) =>
      named({}, options),
    ),
    ...origins.map((exposedTo) => named({}, { exposedTo })),
    // Where several things are wrong, which is reported.
    named({ name: 'a b' }, aborted),
    named({ name: 'a' }, aborted),
    named({ inputSchema: cycle }, aborted),
    named({ name: 'a b', inputSchema: cycle }),
    named({ name: 'a b', execute: undefined }),
    named({}, { ...aborted, exposedTo: ['*'] }),
  ];
}

/** Ways to register and abort in a row. Each gives what the plugin saw. */
export function abortOrders() {
  const outcome = (promise) =>
    promise.then(
      () => 'resolved',
      (error) => error?.name ?? error,
    );
  const register = (name, description, controller) =>
    outcome(tool(name, undefined, { description }, { signal: controller?.signal }));
  return [
    (controller) => Promise.all([register('at_once', 'd', controller), controller.abort('why')]),
    async (controller) => [await register('after', 'd', controller), controller.abort()],
    (controller) => Promise.all([register('again', 'old', controller), controller.abort(), register('again', 'new')]),
    async (controller) => [
      await register('later', 'old', controller),
      controller.abort(),
      await register('later', 'new'),
    ],
    async (controller) => [
      await register('kept', 'first'),
      await register('kept', 'second', controller),
      controller.abort(),
    ],
    async (controller) => [
      await register('one', 'd', controller),
      await register('two', 'd', controller),
      controller.abort(),
    ],
    async () => {
      const mutable = { name: 'fixed', description: 'before', inputSchema: { type: 'object' }, execute() {} };
      const pending = outcome(document.modelContext.registerTool(mutable));
      mutable.description = mutable.inputSchema.title = 'after';
      return pending;
    },
  ];
}

export function results() {
  return {
    text: 'plain',
    empty: '',
    jsonText: '{"a":1}',
    quotedText: '"a"',
    unicode: 'é𝄞\0\u2028\ufeff',
    undefined: undefined,
    null: null,
    true: true,
    zero: 0,
    negativeZero: -0,
    fraction: 0.1 + 0.2,
    huge: 1e21,
    nan: Number.NaN,
    infinity: -Infinity,
    bigint: 10n,
    list: [1, undefined, () => {}, Number.NaN],
    object: { z: 1, a: { 2: 1, 1: 2 }, gone: undefined, lone: '\ud800', date: new Date(0) },
    proto: JSON.parse('{"__proto__":{"a":1},"toJSON":1,"constructor":2}'),
    content: { content: [{ type: 'text', text: 'MCP' }], structuredContent: { a: 1 } },
    ownError: { isError: true, content: [{ type: 'text', text: 'No' }] },
    map: new Map([[1, 2]]),
    error: new Error('returned'),
    bytes: new Uint8Array([1, 2]),
    element: document.documentElement,
    toJson: { toJSON: () => ({ made: true }) },
    toJsonNothing: { toJSON() {} },
    function: () => {},
    promise: sleep(1).then(() => 'later'),
    large: { text: 'é'.repeat(500_000) },
    date: new Date(0),
    boxedText: Object('a'),
  };
}

export function inputs() {
  return [
    undefined,
    {},
    [1],
    { z: 1, a: [null, { b: -0 }], date: new Date(0), gone: undefined },
    { text: 'é𝄞\0\ud800' },
    JSON.parse('{"__proto__":1}'),
    { toJSON: () => ({ made: 1 }) },
    null,
    'text',
    5,
    () => {},
    { big: 1n },
  ];
}
