/** The form's reading of what is typed. No browser. */

import { expect, test } from '@playwright/test';
import { draftsOf, fieldsOf, inputOf, parseInput, shownFields } from '../../host-page/inspector/fields.js';

const SCHEMAS = {
  text: { type: 'string' },
  number: { type: 'integer' },
  flag: { type: 'boolean' },
  choice: { enum: ['2', 2, null] },
  nullable: { type: ['string', 'null'] },
  either: { anyOf: [{ type: 'string' }, { type: 'number' }] },
  any: {},
  list: { type: 'array' },
  group: { type: 'object', properties: { inner: { type: 'string' } }, required: ['inner'] },
};
const fields = fieldsOf({ properties: SCHEMAS });
const typed = (name: string, text: string) => inputOf(fields, new Map([[name, { text }]]), 'call')[name];

test('any value goes from JSON through any field unchanged, and is in sight there', () => {
  const texts = ['', ' ', 'seven', 'null', '7', '"7"', '[1]', '1e999', 'a\r\nb', 'a\nb'];
  const values = [...texts, 0, -1.5, 1e21, true, null, [], {}, { inner: '' }, { other: { deep: 1 } }];
  for (const name of [...Object.keys(SCHEMAS), 'unknown', '__proto__']) {
    for (const value of values) {
      const input = Object.fromEntries([[name, value]]);
      const drafts = draftsOf(fields, input);
      expect(JSON.stringify(inputOf(fields, drafts, 'show'))).toBe(JSON.stringify(input));
      expect(shownFields(fields, drafts).some((field) => field.name === name)).toBe(true);
    }
  }
});

test('where a field takes text and more, JSON of its types is JSON and the rest is text', () => {
  for (const [name, text, value] of [
    ['text', 'null', 'null'],
    ['nullable', 'null', null],
    ['nullable', '"null"', 'null'],
    ['nullable', '7', '7'],
    ['either', '7', 7],
    ['either', '007', '007'],
    ['any', 'two words', 'two words'],
    ['number', '1.50e2', 150],
  ] as const) {
    expect(typed(name, text), `${name}: ${text}`).toBe(value);
  }
});

test('what would not arrive as it is written is refused, by name', () => {
  for (const [name, text, reason] of [
    ['number', '9007199254740993', 'would arrive as 9007199254740992'],
    ['either', '1e-999', 'would arrive as 0'],
    ['list', '[1e999]', 'would arrive as null'],
    ['list', '[0.12345678901234567890]', 'JavaScript cannot hold'],
    ['list', '[{"a": 1, "\\u0061": 2}]', 'twice'],
    ['number', 'seven', 'takes a number'],
  ]) {
    expect(() => typed(name, text)).toThrow(new RegExp(`^"${name}" .*${reason}`));
  }
  expect(() => inputOf(fields, draftsOf(fields, { group: { other: 1 } }), 'call')).toThrow('"group.inner" is required');
  const sound = { a: { a: '9007199254740993 }' }, b: [{ a: 0.1 }, { a: 100 }] };
  expect(parseInput(JSON.stringify(sound))).toEqual(sound);
});
