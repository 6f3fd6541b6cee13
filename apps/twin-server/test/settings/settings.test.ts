import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { expect, test } from 'vitest';
import { settingsReference } from '../../../../scripts/settings-reference.ts';
import { shippedPath } from '../../src/base/paths.ts';
import { readSettings, strayVariables } from '../../src/base/settings/settings.ts';

test('a flag beats a variable, which beats the default', () => {
  const environment = { TWINSEAL_HTTP_PORT: '1', TWINSEAL_MQTT_PORT: '2', TWINSEAL_BROKER_URL: '' };
  expect(readSettings({ httpPort: '0' }, environment)).toMatchObject({
    httpPort: 0,
    mqttPort: 2,
    httpHost: '127.0.0.1',
    dataDir: resolve('twinseal-data'),
    demo: false,
  });
  expect(readSettings({}, environment).brokerUrl).toBeUndefined();
});

test.each([
  ['TWINSEAL_HTTP_PORT', '65536'],
  ['TWINSEAL_HTTP_PORT', '80x'],
  ['TWINSEAL_HTTP_HOST', 'localhost:80'],
  ['TWINSEAL_HISTORY_DAYS', '0'],
  ['TWINSEAL_TLS', 'perhaps'],
  ['TWINSEAL_LOG_LEVEL', 'loud'],
  ['TWINSEAL_TOPIC_PREFIX', 'a/#'],
  ['TWINSEAL_TRUST_PROXY', 'true'],
  ['TWINSEAL_TRUST_PROXY', '10.0.0.0/33'],
  ['TWINSEAL_PUBLIC_URL', 'https://example.org/twinseal'],
])('%s=%s is refused by name', (variable, value) => {
  expect(() => readSettings({}, { [variable]: value })).toThrow(variable);
});

test('every wrong value is named at once, and a secret is not repeated', () => {
  const read = () => readSettings({ httpPort: 'x', brokerUrl: 'http://me:hunter2@broker' });
  expect(read).toThrow(/--http-port must be a whole number from 0 to 65535, not "x"\.\n--broker-url/);
  expect(read).not.toThrow('hunter2');
});

test('a certificate needs its key, and turns TLS on', () => {
  expect(() => readSettings({ tlsCertFile: 'a.pem' })).toThrow('--tls-key-file');
  expect(readSettings({ tlsCertFile: 'a.pem', tlsKeyFile: 'b.pem' }).tls).toBe(true);
});

test('a misspelt variable is noticed', () => {
  const environment = { TWINSEAL_HTTP_PROT: '1', TWINSEAL_HTTP_PORT: '1', TWINSEAL_TOKEN: 't', HOME: '/' };
  expect(strayVariables(environment)).toEqual(['TWINSEAL_HTTP_PROT']);
});

test('docs/settings.md is what `pnpm docs:settings` writes', () => {
  const unpadded = (text) => text.replace(/([ -])\1+/g, '$1').replaceAll('| - ', '|-');
  expect(unpadded(readFileSync(shippedPath('docs/settings.md'), 'utf8'))).toBe(unpadded(settingsReference()));
});
