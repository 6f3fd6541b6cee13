import { expect, test } from 'vitest';
import { handleOfUpTopic, parseBundle, upFilter, upTopic } from '../src/index.ts';

const bundle = {
  format: 'twinseal-bundle',
  version: 1,
  thingId: 'greenhouse:north',
  handle: 'a0a1a2a3a4a5a6a7',
  suite: 'ascon-aead128',
  keyVersion: 1,
  key: '000102030405060708090a0b0c0d0e0f',
  broker: { url: 'mqtt://127.0.0.1:1883', topicPrefix: 'site/a', username: 'user', password: 'hunter2' },
};
const text = JSON.stringify(bundle);

test('a bundle is read past a byte order mark and fields of later releases', () => {
  expect(parseBundle(`\uFEFF${JSON.stringify({ ...bundle, later: true })}`)).toEqual(bundle);
});

test.each([
  [text.slice(0, -9), 'not valid JSON'],
  ['[]', 'not a key bundle'],
  [text + ' '.repeat(70_000), 'over 64 KiB'],
  [{ ...bundle, version: 2 }, 'needs a newer Twinseal'],
  [{ ...bundle, key: bundle.key.slice(1) }, '"key" must be 32 lower-case hex digits'],
  [{ ...bundle, handle: undefined }, '"handle"'],
  [{ ...bundle, suite: 'rot13' }, '"suite"'],
  [{ ...bundle, keyVersion: 1.5 }, '"keyVersion"'],
  [{ ...bundle, broker: { ...bundle.broker, url: 'http://user:hunter2@127.0.0.1' } }, '"broker.url"'],
  [{ ...bundle, broker: { ...bundle.broker, topicPrefix: 'a/#' } }, '"broker.topicPrefix"'],
])('a bad bundle is named, and no secret is quoted: %#', (source, cause) => {
  expect(() => parseBundle(source)).toThrow(cause);
  expect(() => parseBundle(source)).not.toThrow(/hunter2|0a0b0c/);
});

test('only a well-formed up topic gives a handle', () => {
  const { handle } = bundle;
  expect(upTopic('site/a', handle)).toBe(`site/a/a0/${handle}/up`);
  expect(handleOfUpTopic('site/a', upTopic('site/a', handle))).toBe(handle);
  for (const topic of [`site/a/a1/${handle}/up`, `site/b/a0/${handle}/up`, `site/a/a0/${handle}/down`, '']) {
    expect(handleOfUpTopic('site/a', topic)).toBeUndefined();
  }
  expect([upFilter('t'), upFilter('t', 10)]).toEqual(['t/+/+/up', 't/0a/+/up']);
});
