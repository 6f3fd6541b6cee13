import type { networkInterfaces } from 'node:os';
import { expect, test } from 'vitest';
import { readSettings } from '../../src/base/settings/settings.ts';
import { BrokerLocator, checkBrokerUrl } from '../../src/core/devices/broker-address.ts';
import { Bundles } from '../../src/core/devices/bundles.ts';
import { drawCredentials } from '../../src/core/devices/credentials.ts';
import { Device } from '../../src/core/devices/device.ts';

const ipv4 = (address: string, internal = false) => [{ family: 'IPv4', address, internal }];
const laptop = () =>
  ({
    lo: ipv4('127.0.0.1', true),
    docker0: ipv4('172.17.0.1'),
    eth1: ipv4('169.254.3.4'),
    wlan0: ipv4('192.168.1.20'),
  }) as ReturnType<typeof networkInterfaces>;

function brokerInBundle(flags: Record<string, unknown>) {
  const settings = readSettings(flags);
  const secrets = { wrap: () => '', unwrap: () => Buffer.alloc(16) };
  const particulars = {
    thingId: 'a:1',
    suite: 'ascon-aead128',
    simulated: false,
    owner: '',
    keyHolders: [],
  } as const;
  const record = { ...particulars, formerHandles: [], ...drawCredentials(secrets, 'a:b') };
  const bundles = new Bundles(settings, new BrokerLocator(settings, laptop), 'OWN CA');
  return bundles.of(new Device(record, record.handle, secrets)).broker;
}

test.each([
  [{}, 'mqtt://192.168.1.20:1883'],
  [{ mqttHost: '127.0.0.1' }, 'mqtt://127.0.0.1:1883'],
  [{ mqttHost: '::1', mqttPort: 9 }, 'mqtt://[::1]:9'],
  [{ deviceBrokerUrl: 'mqtt://twins.example:1884' }, 'mqtt://twins.example:1884'],
  [{ brokerUrl: 'wss://server:secret@broker.example/mqtt?token=secret' }, 'wss://broker.example/mqtt'],
])('with %j a bundle points at %s', (flags, url) => {
  expect(brokerInBundle(flags).url).toBe(url);
});

test('the other addresses of this computer are offered', () => {
  expect(new BrokerLocator(readSettings({}), laptop).locate()).toEqual({
    url: 'mqtt://192.168.1.20:1883',
    alternatives: ['mqtt://172.17.0.1:1883', 'mqtt://127.0.0.1:1883'],
    loopback: false,
  });
});

test("a bundle never holds the server's own broker login", () => {
  const brokerUrl = 'mqtt://server:secret@broker.example';
  expect(JSON.stringify(brokerInBundle({ brokerUrl }))).not.toMatch(/server|secret/);
  expect(JSON.stringify(brokerInBundle({ brokerUrl, deviceBrokerUrl: brokerUrl }))).not.toMatch(
    /server|secret/,
  );
  expect(brokerInBundle({ brokerUrl, deviceBrokerUrl: 'mqtt://fleet:p%40ss@lan.example' })).toMatchObject({
    url: 'mqtt://lan.example',
    username: 'fleet',
    password: 'p@ss',
  });
});

test("a bundle pins this server's CA only for this server's broker, over TLS", () => {
  expect(brokerInBundle({ tls: true, mqttPort: 8883 })).toMatchObject({
    url: 'mqtts://192.168.1.20:8883',
    ca: 'OWN CA',
  });
  expect(brokerInBundle({}).ca).toBeUndefined();
  expect(brokerInBundle({ tls: true, brokerUrl: 'mqtts://broker.example' }).ca).toBeUndefined();
});

test.each(['192.168.1.2:1883', 'http://a', 'mqtt://', 'mqtt://u:p@a', 'mqtt://0.0.0.0', 'mqtt://a:99999'])(
  'the address %s is refused',
  (url) => {
    expect(() => checkBrokerUrl(url)).toThrow(/broker address/);
  },
);
