import { existsSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { connectDevice, readBundle } from '@twinseal/device';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { temporaryFolder } from '../support/processes.ts';
import { type Environment, type ServerProcess, startServerProcess, twinseal } from '../support/server.ts';

const folder = temporaryFolder();
let server: ServerProcess;

beforeAll(async () => {
  server = await startServerProcess();
});
afterAll(() => server.stop());

async function command(line: string, environment: Environment = {}) {
  const running = twinseal(line.split(' '), { ...server.environment, ...environment });
  return { code: await running.exited, stdout: running.stdout, stderr: running.stderr };
}
const json = async (line: string) => JSON.parse((await command(`${line} --json`)).stdout);

async function runDevice(path: string) {
  const device = await connectDevice(path);
  onTestFinished(() => device.close());
  await device.report({ climate: { temperature: 21.5 } });
  await device.flush();
  return device;
}

test("a key's whole life: register, rotate in stages, lock, re-issue, revoke", async () => {
  const first = join(folder, 'first.json');
  expect((await command(`devices register life:1 --name One --out ${first}`)).code).toBe(0);
  expect(statSync(first).mode & 0o777).toBe(0o600);
  const second = await server.register('life:2', { suite: 'aes-128-gcm' });
  const [one] = await Promise.all([runDevice(first), runDevice(second.path)]);

  expect(await json('keys rotate --search life --stage-size 1')).toMatchObject({
    state: 'finished',
    stages: 2,
    rotated: 2,
  });
  await one.report({ climate: { temperature: 22.5 } });
  await one.flush();
  expect((await command('devices show life:1')).stdout).toMatch(
    /version 2, active.*climate\/temperature +22\.5/s,
  );

  await command(`keys bundle life:1 --lock --out ${first}.locked`, {
    TWINSEAL_BUNDLE_PASSPHRASE: 'correct horse',
  });
  expect(await readBundle(`${first}.locked`, 'correct horse')).toMatchObject({ keyVersion: 2 });

  await command(`keys reissue life:1 --out ${first}.new`);
  await runDevice(`${first}.new`);
  await expect
    .poll(async () => (await json('events --open')).items)
    .toMatchObject([{ id: 'revoked/life:1' }]);
  expect((await command('events acknowledge revoked/life:1')).stdout).toContain('revoked/life:1');

  expect((await command('keys revoke')).stderr).toMatch(/Name some devices/);
  expect(await json('keys revoke life:2')).toMatchObject({ succeeded: 1 });
  expect((await json('devices list --status revoked')).items).toMatchObject([{ thingId: 'life:2' }]);
});

test('a bundle file that cannot be written registers nothing, and a refusal leaves no file', async () => {
  const path = join(folder, 'taken.json');
  writeFileSync(path, 'precious');
  expect(await command(`devices register file:1 --out ${path}`)).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/--force/),
  });
  expect((await server.admin.get('/api/2/things/file:1')).status).toBe(404);
  expect((await command(`devices register nonsense --force --out ${path}`)).code).toBe(1);
  expect(readFileSync(path, 'utf8')).toBe('precious');
});

test('an import names bad rows, and otherwise saves an archive', async () => {
  const [csv, zip] = [join(folder, 'devices.csv'), join(folder, 'bundles.zip')];
  writeFileSync(csv, 'Thing ID;Floor\ncsv:1;01\noops;02\n');
  expect(await command(`devices import ${csv} --out ${zip}`)).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/^Row 3/),
  });
  expect(existsSync(zip)).toBe(false);
  writeFileSync(csv, 'Thing ID;Floor\ncsv:1;01\n');
  expect(await json(`devices import ${csv} --out ${zip}`)).toEqual({ count: 1, file: zip });
  expect(readFileSync(zip, 'latin1')).toContain('csv_1.bundle.json');
});

test('a device goes on under a new master key, after the server is killed', async () => {
  const device = await runDevice((await server.register('master:1')).path);
  const before = await json('keys master');
  expect((await json('keys master --change')).fingerprint).not.toBe(before.fingerprint);
  await server.restart('SIGKILL');
  await device.report({ climate: { temperature: 30 } });
  await device.flush();
  expect(
    (await server.admin.get('/api/2/things/master:1/features/climate/properties/temperature')).body,
  ).toBe(30);
});
