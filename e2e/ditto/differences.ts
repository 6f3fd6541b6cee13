/** A recorded step. `fixtures/replay.mjs` explains the format. */
export interface Step {
  expect: { status: number; headers?: object; body?: unknown; rawBody?: string };
}

export interface Difference {
  readonly why: string;
  /** What we answer instead, by step number. Every other step must still pass as recorded. */
  readonly answers: Record<number, Partial<Step['expect']>>;
}

const exactExpiry = { body: { type: 'temp', expiry: '2099-01-01T10:15:30Z' } };
const hashed = { etag: '"hash:<any>"' };
const created = (location: string, body: unknown, tag = hashed) => ({
  status: 201,
  headers: { ...tag, location },
  body,
});
const first = { etag: '"rev:1"' };
const reader = {
  subjects: { '{{bob}}': { type: 'user' } },
  resources: { 'thing:/': { grant: ['READ'], revoke: [] } },
  importable: 'implicit',
};
const umlaut = { thingId: '{{ns}}:ä', policyId: '{{ns}}:ä' };
const LATIN_1 = 'a name may hold ä';

/** The scenarios in which we differ from Ditto on purpose. docs/ditto.md explains each. */
export const DIFFERENCES: Record<string, Difference> = {
  'things/change policy id': {
    why: 'a thing cannot be pointed at a missing policy',
    answers: {
      6: { status: 404, headers: {}, body: { error: 'policies:policy.notfound' } },
      7: { status: 200, headers: { etag: '"rev:2"' }, body: { thingId: '{{ns}}:t', policyId: '{{ns}}:p' } },
    },
  },
  'policies/subject expiry': {
    why: 'expiry is not rounded up to the hour',
    answers: { 3: exactExpiry, 4: exactExpiry },
  },
  'attributes/number formats': {
    why: '1.0 comes back as 1',
    answers: { 2: { rawBody: '1' }, 3: { rawBody: '1' }, 4: { rawBody: '1000' }, 5: { rawBody: '1000' } },
  },
  'attributes/key order': {
    why: 'keys that are whole numbers come first, in order',
    answers: { 2: { rawBody: '{"2":4,"10":2,"b":1,"a":3}' }, 4: { rawBody: '{"2":4,"10":2,"b":9,"a":3}' } },
  },
  'features/feature ids': {
    why: LATIN_1,
    answers: {
      4: created('/api/2/things/{{ns}}:t/features/%C3%A4', {}),
      8: { body: { 'a b': {}, 'a.b:c': {}, ä: {}, '*': {} } },
    },
  },
  'policies/labels': {
    why: LATIN_1,
    answers: { 5: created('/api/2/policies/{{ns}}:p/entries/%C3%A4.b', reader) },
  },
  'validation/unusual thing ids': {
    why: LATIN_1,
    answers: {
      5: created('/api/2/things/{{ns}}:%C3%A4', umlaut, first),
      6: { status: 200, headers: first, body: umlaut },
    },
  },
  'validation/keys with unicode': {
    why: LATIN_1,
    answers: {
      2: created('/api/2/things/{{ns}}:t/attributes/%C3%A4', 'ä'),
      3: { status: 200, headers: hashed, body: 'ä' },
      13: { body: { ä: 'ä', 日本: '日本', '😀': '😀', 'a b': 'a b', 'a+b': 'a+b', v: '日本😀' } },
    },
  },
};
