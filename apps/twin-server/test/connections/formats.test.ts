import { describe, expect, test } from 'vitest';
import { Fields } from '../../src/features/connections/definition/fields.ts';
import { lineProtocol } from '../../src/features/connections/mappers/line-protocol.ts';
import { normalized } from '../../src/features/connections/mappers/normalized.ts';
import { Template } from '../../src/features/connections/placeholders/template.ts';
import { OF_SIGNAL } from '../../src/features/connections/placeholders/values.ts';
import { mqtt } from '../../src/features/connections/transports/mqtt.ts';

describe('placeholders', () => {
  const context = {
    connectionId: 'erp',
    topic: 'plant/Pump-7/things/twin/events/merged',
    path: '/features',
    value: { motor: {}, valve: {} },
    headers: { shift: ' night ', tags: 'a,b', 'ditto-originator': 'local:ada' },
    address: 'tele/hall-2/SENSOR',
    thing: () => ({ attributes: { hall: 2 } }),
  };

  test.each([
    ['{{thing:id}} {{ entity:namespace }} {{ connection:id }}', ['plant:Pump-7 plant erp']],
    ['{{ topic:channel }}/{{ topic:action }}{{ resource:path }}', ['twin/merged/features']],
    ['{{ feature:id }}', ['motor', 'valve']],
    ['{{ policy:id }}', []],
    ['{{ topic:subject }}', []],
    ['{{ request:subjectId }} {{ thing-json:attributes/hall }} {{ source:level-2 }}', ['local:ada 2 hall-2']],
    ["{{ thing:name | fn:substring-before('-') | fn:upper() }}", ['PUMP']],
    ["{{ thing:name | fn:substring-after('|') | fn:default(topic:action) }}", ['merged']],
    ['{{ header:Shift | fn:trim() | fn:replace("n", "$&") | fn:url-encode() }}', ['%24%26ight']],
    ["x:{{ header:tags | fn:split(',') }}", ['x:a', 'x:b']],
    ["{{ feature:id | fn:filter('like','m*|x') | fn:join('+') }}", ['motor']],
    ["{{ fn:default('yes') | fn:filter(header:absent,'exists','false') }}", ['yes']],
    ["{{ thing:name | fn:filter(topic:action,'ne','merged') }}", []],
    ['{{ thing:name | fn:base64-encode() | fn:base64-decode() | fn:lower() }}', ['pump-7']],
    ['{{ header:constructor }}', []],
  ])('%s gives %j', (text, expected) => {
    expect(new Template(text, OF_SIGNAL).resolveAll(context)).toEqual(expected);
  });

  test.each([
    ['{{ thing:colour }}', /does not exist/],
    ['{{ }}', /does not exist/],
    ['{{ thing:id | fn:explode() }}', /is not a function/],
    ['{{ thing:id | fn:default() }}', /takes 1 arguments/],
    [`{{ thing:id ${'| fn:lower()'.repeat(11)} }}`, /at most 10 functions/],
  ])('%s is refused', (text, message) => expect(() => new Template(text, OF_SIGNAL)).toThrow(message));
});

test.each([
  ['a/#', 'a', true],
  ['a/#', 'a/b/c', true],
  ['a/+', 'a/b/c', false],
  ['a/+/c', 'a//c', true],
  ['$share/group/a/+', 'a/b', true],
  ['a/b', 'a', false],
])('the MQTT filter %s and the topic %s: %s', (filter, topic, covers) => {
  expect(mqtt.covers(filter, topic)).toBe(covers);
});

describe('the line protocol', () => {
  const write = (features: object, options = {}, extra?: object) =>
    lineProtocol(new Fields(options))
      .outbound({
        frame: {
          topic: 'a/b c,d=e\\/things/twin/events/merged',
          headers: {},
          path: '/features',
          value: features,
          extra,
        },
        thing: () => ({}),
        provenance: { takenAt: 1_700_000_000_123, timing: 'device', origin: { kind: 'sealed' } },
      })
      .map(({ payload }) => payload);
  const tags = 'origin=sealed,thing=a:b\\ c\\,d\\=e_';

  test('no name and no text can start another field or line', () => {
    const properties = {
      'x=1 y': 1e21,
      time: true,
      gps: { lat: -0.5 },
      note: 'say "hi"\\\ncpu v=1',
      failed: null,
    };
    expect(
      write({ '#air, in': { properties } }, {}, { attributes: { hall: 'A 1', thing: 7, empty: '' } }),
    ).toEqual([
      `_air\\,\\ in,${tags},hall=A\\ 1,thing_=7 x\\=1\\ y=1e+21,time_=true,gps_lat=-0.5,note="say \\"hi\\"\\\\ cpu v=1" 1700000000123000000`,
    ]);
  });

  test('a feature with nothing to say has no line', () => {
    const features = { a: { properties: { failed: null, note: 'text' } }, b: { properties: { v: 1 } } };
    expect(write(features, { numbersOnly: true })).toEqual([`b,${tags} v=1 1700000000123000000`]);
    expect(write({ a: features.a }, { numbersOnly: 'true' })).toEqual([]);
  });
});

test('Normalized names what an event deleted, if asked to', () => {
  const { outbound } = normalized(new Fields({ includeDeletedFields: 'true', fields: '_deletedFields' }));
  const deleted = (action: string, path: string, value?: object) => {
    const frame = {
      topic: `a/b/things/twin/events/${action}`,
      headers: {},
      path,
      value,
      revision: 2,
      timestamp: 'T',
    };
    return JSON.parse(outbound({ frame, thing: () => ({}) })[0].payload)._deletedFields;
  };
  expect(deleted('deleted', '/attributes/hall')).toEqual({ attributes: { hall: 'T' } });
  expect(deleted('merged', '/features', { pump: null, fan: { on: 1 } })).toEqual({ features: { pump: 'T' } });
});
