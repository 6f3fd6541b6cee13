// What the host build cannot show: Wi-Fi, noise on the line, and the choice of a port.
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { Provisioner, requestsFor } from '../../src/tools/flash/provisioning.ts';
import { chooseBoard } from '../../src/tools/flash/serial-port.ts';

const wifi = { ssid: 'Home', passphrase: 'long enough' };
const bundle = {
  handle: 'a0a1a2a3a4a5a6a7',
  suite: 'ascon-aead128',
  keyVersion: 1,
  key: '000102030405060708090a0b0c0d0e0f',
  broker: { url: 'mqtt://hub', topicPrefix: 'twinseal' },
};

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

/** `answer` may override what a willing board would say; null is silence. Gives the error's message, if any. */
async function provision(answer) {
  const provisioner = new Provisioner(
    async (text) => {
      const verb = text.trim().split(' ')[1];
      const line = answer(verb);
      if (line === null) return;
      const willing = verb === 'status' ? 'ok status delivered' : `ok ${verb}`;
      for (const character of `I (7) wifi: \xff log\r\nE (8) cut twinseal/1 ${line ?? willing}\r\n`)
        provisioner.receive(character);
    },
    () => {},
  );
  const outcome = provisioner
    .store(bundle, wifi)
    .then(() => provisioner.awaitStart(bundle, wifi))
    .catch((error) => error.message);
  await vi.runAllTimersAsync();
  return outcome;
}

const stuckAt = (state) => (verb) => (verb === 'status' ? `ok status ${state}` : undefined);

test.each([
  ['password is probably wrong', stuckAt('wifi-refused')],
  ['cannot find the Wi-Fi network "Home"', stuckAt('wifi-not-found')],
  ['is open, and a password was given', stuckAt('wifi-open')],
  ['needs a password', stuckAt('wifi-locked')],
  ['WEP or an enterprise login', stuckAt('wifi-unsupported')],
  ['no further than: Joining the Wi-Fi network', stuckAt('wifi-connecting')],
  ['serial log says why', stuckAt('failed')],
  ['does not answer', () => null],
  ['firmware is newer', () => 'error version'],
  ['could not write to its flash', (verb) => (verb === 'commit' ? 'error storage' : undefined)],
  ['another cable', (verb) => (verb === 'commit' ? 'error checksum' : undefined)],
])('says: %s', async (message, answer) => {
  expect(await provision(answer)).toContain(message);
});

test('outlasts a slow boot, a lost line, a damaged one and a first failure to join', async () => {
  const script = {
    status: [null, null, 'ok status unprovisioned', null, 'ok status wifi-refused'],
    set: [null],
    commit: ['error checksum'],
  };
  expect(await provision((verb) => script[verb]?.shift())).toBeUndefined();
  expect(Object.values(script).flat()).toEqual([]);
});

test.each([
  [50_000, undefined],
  [70_000, expect.stringContaining('has stored its settings')],
])('waits for a board whose restart takes %i ms', async (restartMs, outcome) => {
  let backAt = 0;
  const board = (verb) => {
    if (performance.now() < backAt) return null;
    if (verb === 'commit') backAt = performance.now() + restartMs;
    return undefined;
  };
  expect(await provision(board)).toEqual(outcome);
});

test("sends the settings again when the commit's answer is lost in a slow restart", async () => {
  let backAt: number;
  const board = (verb) => {
    if (verb === 'commit') backAt ??= performance.now() + 35_000;
    return performance.now() < backAt ? null : undefined;
  };
  expect(await provision(board)).toBeUndefined();
});

test('refuses settings that a board cannot take', () => {
  const withCa = (size) => ({ ...bundle, broker: { ...bundle.broker, ca: 'x'.repeat(size) } });
  expect(Math.max(...requestsFor(withCa(3919), wifi).map((line) => line.length))).toBeLessThanOrEqual(192);
  expect(() => requestsFor(withCa(3920), wifi)).toThrow('take 3988 bytes');
  expect(() => requestsFor(bundle, { ...wifi, ssid: 'é'.repeat(17) })).toThrow('this one has 34');
  expect(() => requestsFor(bundle, { ...wifi, ssid: 'a\0' })).toThrow('zero character');
});

test('chooses the one port that looks like a board', () => {
  const [builtIn, first, second] = [
    { path: 'ttyS0' },
    { path: 'ttyUSB0', vendorId: '10C4' },
    { path: 'ttyACM0', vendorId: '303a' },
  ];
  expect(chooseBoard([builtIn, first])).toBe('ttyUSB0');
  expect(() => chooseBoard([builtIn])).toThrow('No board was found');
  expect(() => chooseBoard([first, second])).toThrow('--port: ttyUSB0, ttyACM0');
});
