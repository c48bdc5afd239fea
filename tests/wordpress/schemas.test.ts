import { expect, test } from '@playwright/test';
import { modernSchema } from '../../wordpress/src/client/schema.js';

/** A schema as PHP encodes it, and what agents get. */
const CASES: [object, object][] = [
  [
    { minimum: 0, exclusiveMinimum: true, maximum: 9, exclusiveMaximum: false },
    { exclusiveMinimum: 0, maximum: 9 },
  ],
  [{ exclusiveMinimum: true, exclusiveMaximum: 5 }, { exclusiveMaximum: 5 }],
  [
    { enum: { 0: 'a', 2: 'b', 3: 'a' }, type: { 1: 'string', 2: 'null' } },
    { enum: ['a', 'b'], type: ['string', 'null'] },
  ],
  [{ required: { 1: 'a', 3: 7 }, enum: [], type: 'int' }, { required: ['a', '7'] }],
  [
    { required: true, properties: { a: { required: true }, b: { required: false } } },
    { properties: { a: {}, b: {} }, required: ['a'] },
  ],
  [
    { required: [], properties: { a: { required: true } } },
    { required: [], properties: { a: {} } },
  ],
  [
    { type: 'object', properties: [], default: [], additionalProperties: [] },
    { type: 'object', properties: {}, default: {}, additionalProperties: {} },
  ],
  [
    { items: [{ type: 'string' }], additionalItems: false },
    { prefixItems: [{ type: 'string' }], items: false },
  ],
  [
    { items: [], anyOf: { 1: { items: { minimum: 1, exclusiveMinimum: true } } } },
    { items: {}, anyOf: [{ items: { exclusiveMinimum: 1 } }] },
  ],
  [
    {
      $schema: 'http://json-schema.org/draft-04/schema#',
      context: ['view'],
      properties: { id: [], enum: { default: { required: true } } },
    },
    { properties: { id: {}, enum: { default: { required: true } } } },
  ],
];

test("WordPress's schemas become draft 2020-12, which is left as it is", () => {
  for (const [given, modern] of CASES) {
    expect(modernSchema(given)).toStrictEqual(modern);
    expect(modernSchema(modern)).toStrictEqual(modern);
  }
});
