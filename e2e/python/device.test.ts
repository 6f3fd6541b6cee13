import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { beforeAll, describe, expect, test } from 'vitest';
import { type Running, run, temporaryFolder, until } from '../support/processes.ts';
import { type ServerProcess, startServerProcess } from '../support/server.ts';
import { EXAMPLE, needsPython, preparePython } from './environment.ts';

const THING = '/api/2/things/lab:python';

describe.runIf(needsPython())('the Python example', () => {
  let interpreter: string;
  let server: ServerProcess;
  let bundle: object;
  let device: Running;

  const python = (...args: string[]) => run(interpreter, ['-B', ...args], { cwd: EXAMPLE });
  const read = async (path: string) => (await server.admin.get(path)).body;
  const property = (feature: string, name: string) => read(`${THING}/features/${feature}/properties/${name}`);
  const link = () => read('/api/fleet/devices/lab:python/link');
  const command = (subject: string, payload: unknown) =>
    server.admin.post(`${THING}/inbox/messages/${subject}?timeout=30`, payload);
  const desire = (interval: unknown) =>
    server.admin.put(`${THING}/features/config/desiredProperties`, { interval });
  const stored = () => device.stderr.match(/Reading \d+ is stored/g)?.length ?? 0;

  beforeAll(async () => {
    interpreter = preparePython();
    server = await startServerProcess();
    const registered = await server.register('lab:python');
    bundle = registered.bundle;
    device = python('device.py', registered.path);
  });

  test('gives the vectors of the protocol page', async () => {
    const tests = python('-m', 'unittest');
    expect(await tests.exited, tests.stderr).toBe(0);
    expect(tests.stderr).toContain('Ran 5 tests');
  });

  test('reports readings and declares its properties', async () => {
    await expect.poll(() => device.stderr).toContain('Reading 0 is stored');
    expect(Math.abs((await property('climate', 'temperature')) - 21)).toBeLessThanOrEqual(3);
    await expect.poll(link).toMatchObject({
      properties: [
        { feature: 'climate', property: 'temperature', unit: '°C', min: -40, max: 80 },
        { feature: 'led', property: 'on', type: 'boolean' },
        { feature: 'config', property: 'interval', writable: true },
      ],
      commands: [{ command: 'led', shows: 'led/on' }],
    });
  });

  test('answers commands', async () => {
    expect(await command('led', { on: true })).toMatchObject({ status: 200, body: { on: true } });
    await expect.poll(() => property('led', 'on')).toBe(true);
    expect((await command('led', { on: 'yes' })).status).toBe(400);
    expect((await command('siren', {})).status).toBe(404);
  });

  test('takes a desired value, or says why not', async () => {
    await desire('soon');
    await expect.poll(link).toMatchObject({
      desiredRefusals: [{ feature: 'config', property: 'interval', reason: 'not a number' }],
    });
    await desire(0.1);
    await expect.poll(() => property('config', 'interval')).toBe(0.1);
  });

  test('comes back after the server is killed, and each reading is stored once', async () => {
    await server.stop('SIGKILL');
    // Long enough to hold more readings than the four that a hint may name.
    await sleep(1000);
    const before = stored();
    await server.start();
    await until('the held readings to be stored', () => stored() > before + 10);
    expect((await command('led', { on: false })).status).toBe(200);

    await desire(3600);
    await expect.poll(() => property('config', 'interval')).toBe(3600);
    const points = async () => (await read('/api/fleet/history/lab:python/climate/temperature')).points;
    await expect.poll(async () => (await points()).length - stored()).toBe(0);
    const { items } = await read('/api/fleet/events');
    expect(items.filter(({ kind }) => !['stale-session', 'duplicate'].includes(kind))).toEqual([]);
    expect(await device.stop('SIGINT')).toBe(0);
  });

  test.each([
    [{ version: 2 }, 'its version is 2'],
    [{ suite: 'aes-128-gcm' }, 'needs ascon-aead128'],
    [{ key: '00' }, 'its key 16'],
    [{ broker: undefined }, "it has no 'broker'"],
  ])('names the fault of a bundle with %o', async (change, cause) => {
    const path = join(temporaryFolder(), 'bundle.json');
    writeFileSync(path, JSON.stringify({ ...bundle, ...change }));
    const refused = python('device.py', path);
    expect(await refused.exited).toBe(1);
    expect(refused.stderr).toContain(cause);
  });
});
