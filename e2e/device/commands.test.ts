import { existsSync, writeFileSync } from 'node:fs';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { type ServerProcess, startServerProcess, twinseal } from '../support/server.ts';

let server: ServerProcess;

beforeAll(async () => {
  server = await startServerProcess();
});
afterAll(() => server.stop());

const read = async (path) => (await server.admin.get(path)).body;

function pipe(path, input, environment = {}, more = []) {
  const device = twinseal(['device', 'run', path, ...more], environment);
  device.child.stdin.end(input);
  return device;
}

describe('twinseal device run', () => {
  test('takes 20,000 lines across a killed server, each exactly once', async () => {
    const { path } = await server.register('pipe:many');
    const revision = async () => (await read('/api/2/things/pipe:many?fields=_revision'))._revision;
    const lines = Array.from({ length: 20_000 }, (_, n) => `{"counter":{"n":${n}}}\n`);
    const device = twinseal(['device', 'run', path]);
    device.child.stdin.write(lines.slice(0, 15_000).join(''));
    await expect.poll(revision).toBeGreaterThan(1000);
    await server.stop('SIGKILL');
    device.child.stdin.end(lines.slice(15_000).join(''));
    await server.start();
    expect(await device.exited).toBe(0);
    expect(await revision()).toBe(1 + lines.length);
    expect(await read('/api/2/things/pipe:many/features/counter/properties/n')).toBe(19_999);
  });

  test('names each bad line, sends the others, and fails', async () => {
    const { path } = await server.register('pipe:bad');
    const lines = [
      '\uFEFF{"a":{"big":9007199254740993}}\r',
      '{"a":',
      '',
      '[1]',
      '{"temperature":21}',
      `{"a":{"text":"${'x'.repeat(5000)}"}}`,
      'y'.repeat(300_000),
      '{"a":{"last":"é"}}',
    ];
    const device = pipe(path, lines.join('\n'));
    expect(await device.exited).toBe(1);
    expect(device.stderr.match(/(?<=^Line )\d+/gm)).toEqual(['2', '4', '5', '6', '7']);
    const { text } = await server.admin.get('/api/2/things/pipe:bad/features/a/properties');
    expect(text).toBe('{"big":9007199254740993,"last":"é"}');
  });

  test('takes accented names, and fails with the reason if the server leaves a reading out', async () => {
    const { path } = await server.register('pipe:names');
    expect(await pipe(path, '{"météo":{"température":2.5e19}}').exited).toBe(0);
    const device = pipe(path, '{"météo":{"km/h":3}}\n{"météo":{"°C":4}}');
    expect(await device.exited).toBe(1);
    expect(device.stderr).toMatch(/left a reading out.*"km\/h".*left 1 of the readings out/s);
    expect(await read('/api/2/things/pipe:names/features/météo/properties')).toEqual({
      température: 2.5e19,
      '°C': 4,
    });
  });

  test('prints a command, answers it, and keeps a rotated key for the next run', async () => {
    const { path } = await server.register('pipe:talk');
    const device = twinseal(['device', 'run', path]);
    await expect.poll(() => device.stderr).toContain('is online');
    expect((await server.admin.post('/api/2/things/pipe:talk/inbox/messages/any', { on: true })).status).toBe(
      200,
    );
    await expect.poll(() => device.stdout).toBe('{"subject":"any","feature":null,"payload":{"on":true}}\n');
    await server.admin.post('/api/fleet/devices/pipe:talk/rotate');
    await expect.poll(async () => (await read('/api/fleet/devices/pipe:talk')).keyVersion).toBe(2);
    device.child.stdin.end();
    expect(await device.exited).toBe(0);
    expect(existsSync(`${path}.state`)).toBe(true);
    expect(await pipe(path, '{"a":{"b":1}}').exited).toBe(0);
  });

  test('opens a protected bundle', async () => {
    const { path } = await server.register('pipe:locked');
    const locked = await server.admin.post('/api/fleet/devices/pipe:locked/bundle', {
      passphrase: 'open sesame',
    });
    writeFileSync(path, locked.text);
    const without = pipe(path, '');
    expect(await without.exited).toBe(1);
    expect(without.stderr).toContain('TWINSEAL_BUNDLE_PASSPHRASE');
    expect(await pipe(path, '{"a":{"b":1}}', { TWINSEAL_BUNDLE_PASSPHRASE: 'open sesame' }).exited).toBe(0);
  });

  test('says what is wrong with a bad bundle, and gives up on a revoked one when asked to', async () => {
    const { path } = await server.register('pipe:revoked');
    await server.admin.post('/api/fleet/devices/pipe:revoked/revoke');
    const revoked = pipe(path, '{"a":{"b":1}}', {}, ['--timeout', '3']);
    expect(await revoked.exited).toBe(1);
    expect(revoked.stderr).toMatch(/revoked or re-issued.*Gave up after 3 s offline, with 1 readings/s);
    writeFileSync(path, '{"format":');
    const broken = pipe(path, '');
    expect(await broken.exited).toBe(1);
    expect(broken.stderr).toMatch(/^twinseal: .*not valid JSON.*\n$/);
  });
});

describe('twinseal simulate', () => {
  const simulate = (...args) =>
    twinseal(['simulate', '--interval', '0.2', '--json', ...args], server.environment);

  test('registers a fleet, and a larger run takes it up again', async () => {
    for (const count of [5, 12]) {
      const run = simulate('--count', String(count));
      const started = Date.now();
      const reporting = async () => (await read('/api/fleet/devices?status=simulated')).items;
      await expect
        .poll(async () => (await reporting()).filter((row) => row.lastSeen > started))
        .toHaveLength(count);
      expect(await run.stop('SIGINT')).toBe(0);
      expect(JSON.parse(run.stdout)).toMatchObject({ devices: count, held: 0 });
    }
  });

  test('never takes over a real device', async () => {
    await server.register('site:meter-1');
    const run = simulate('--namespace', 'site', '--kind', 'meter');
    expect(await run.exited).toBe(1);
    expect(run.stderr).toContain('site:meter-1 is a real device');
  });
});
