import { once } from 'node:events';
import { cpSync, readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import type { ConnectOptions } from '@twinseal/device';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { parseJson } from '../../apps/twin-server/src/base/json/text.ts';
import { apiClient, basic } from '../../apps/twin-server/test/support/client.ts';
import { ROLLOUTS } from '../../apps/twin-server/test/updates/maker.ts';
import { needsMbedTls } from '../firmware/support.ts';
import { type Postgres, query, startPostgres } from '../support/postgres.ts';
import { temporaryFolder } from '../support/processes.ts';
import { startServerProcess, twinseal } from '../support/server.ts';
import { needs } from '../support/tools.ts';
import { COUNTED, KINDS, runCounter } from './field-devices.ts';
import { REPEATED } from './operations.ts';
import { CONNECTION, CONNECTION_LOGIN, PICTURE } from './outputs.ts';
import { connectTo, FIXTURES, type Manifest, publishLegacy } from './set.ts';

const TWENTY_YEARS_MS = 20 * 365 * 86_400_000;
const TEMPERATURES = [20.5, -3, null, 21, 22.25, 23, 24, 30.125];

/** Presence, the broker's address, advice and the end of a snooze are worked out for each answer, and are not stored. */
const DERIVED = ['presence', 'brokerUrl', 'warnings', 'title', 'likelyCause', 'nextStep', 'snoozedUntil'];

function storedPart(answer: unknown): unknown {
  if (Array.isArray(answer)) return answer.map(storedPart);
  if (typeof answer !== 'object' || answer === null) return answer;
  const isDevice = 'link' in answer;
  const stored = Object.entries(answer).filter(
    ([name]) => !DERIVED.includes(name) && !(isDevice && name === 'status'),
  );
  return Object.fromEntries(stored.map(([name, value]) => [name, storedPart(value)]));
}

const isPostgres = (set: string): boolean => set.endsWith('-postgres');
const sets = readdirSync(FIXTURES).filter((set) => !isPostgres(set) || needs('initdb'));
const hasC = await needsMbedTls();
let postgres: Postgres | undefined;

/** Serves a copy of a set, on a clock that starts `later` ms after the set was made, whatever today's date. */
async function open(set: string, source: 'data' | 'backup', later = 0) {
  const folder = temporaryFolder();
  cpSync(join(FIXTURES, set), folder, { recursive: true });
  const text = (file: string) => readFileSync(join(folder, file), 'utf8');
  const manifest: Manifest = JSON.parse(text('set.json'));
  const masterKey = text(isPostgres(set) ? 'master.key' : 'data/master.key');
  const environment = {
    NODE_OPTIONS: `--import ${new URL('clock.mjs', import.meta.url)}`,
    CLOCK_STARTS_AT: String(manifest.madeAt + later),
    TWINSEAL_ADMIN_PASSWORD: undefined,
    TWINSEAL_DATA_DIR: join(folder, source === 'data' ? 'data' : 'restored'),
    TWINSEAL_MASTER_KEY: source === 'data' ? undefined : masterKey,
    TWINSEAL_DATABASE_URL: undefined,
  };
  if (isPostgres(set)) {
    postgres ??= await startPostgres();
    const url = await postgres.createDatabase();
    if (source === 'data') await query(url, text('database.sql'));
    Object.assign(environment, { TWINSEAL_DATABASE_URL: url, TWINSEAL_MASTER_KEY: masterKey });
  }
  if (source === 'backup') {
    const restore = twinseal(['restore', join(folder, 'backup')], environment);
    expect(await restore.exited, restore.stderr).toBe(0);
  }
  const server = await startServerProcess(environment);
  const as = (headers: Record<string, string>) => apiClient(() => server.url, headers);
  const admin = as({ authorization: basic('admin', manifest.passwords.admin!) });
  const read = async (path: string) => (await admin.get(path)).body;
  const answers = Object.entries(parseJson(text('answers.json')) as object);

  return {
    ...manifest,
    folder,
    server,
    as,
    admin,
    read,
    answers,
    temperatures: async () =>
      (await read('/api/fleet/history/site:plain/climate/temperature')).points.map((point) => point[1]),
    async connect(file: string, options: ConnectOptions = {}) {
      const device = await connectTo(server, join(folder, file), options);
      onTestFinished(() => device.close());
      return device;
    },
    async expectRecordedAnswers() {
      for (const [path, recorded] of answers) {
        const answer = await read(path);
        // The fleet API may gain fields. Twins, policies and history may not.
        if (/^\/api\/(2|fleet\/history)\//.test(path)) expect.soft(answer, path).toEqual(recorded);
        else expect.soft(answer, path).toMatchObject(storedPart(recorded) as object);
      }
    },
  };
}

afterAll(() => postgres?.stop());

describe.each(sets)('stored data %s', (set) => {
  describe.each(['data', 'backup'] as const)('its %s', (source) => {
    let site: Awaited<ReturnType<typeof open>>;
    beforeAll(async () => {
      site = await open(set, source);
      return () => site.server.stop();
    });

    test('gives the answers of the release that wrote it, also once this one has written it back', async () => {
      expect(await site.temperatures()).toEqual(TEMPERATURES);
      await site.expectRecordedAnswers();
      await site.server.restart();
      await site.expectRecordedAnswers();
    });

    test('keeps passwords, the token and the login, each with its rights', async () => {
      for (const [name, password] of Object.entries(site.passwords)) {
        const me = await site.as({ authorization: basic(name, password) }).get('/api/fleet/me');
        expect(me.body.name).toBe(name);
      }
      expect((await site.as({ cookie: site.cookie }).get('/api/fleet/me')).body.name).toBe('vera');
      const tenant = site.as({ authorization: `Bearer ${site.token}` });
      expect((await tenant.get('/api/2/things/site:pump/attributes')).body).toEqual({
        name: 'Pompe à eau 💧',
        serial: 9007199254740993n,
        tags: [1.5, null],
      });
      expect((await tenant.get('/api/2/things/site:plain/features')).body).toEqual({
        climate: { properties: { temperature: 30.125 } },
      });
    });

    test('remembers the revision of a deleted thing', async () => {
      expect((await site.admin.get('/api/2/things/site:gone')).status).toBe(404);
      await site.admin.put('/api/2/things/site:gone', { policyId: 'site:shared' });
      expect(await site.read('/api/2/things/site:gone?fields=_revision')).toEqual({ _revision: 3 });
    });

    test('lets in the device with its bundle, plain or protected', async () => {
      for (const [file, temperature] of [
        ['plain.json', 31],
        ['plain.locked.json', 32],
      ] as const) {
        let desired;
        const onDesired = (properties: object) => {
          desired = properties;
        };
        const device = await site.connect(file, { passphrase: site.passphrase, onDesired });
        await device.report({ climate: { temperature } });
        await device.flush();
        await expect.poll(() => desired).toEqual({ config: { interval: 30 } });
        await device.close();
      }
      expect(await site.temperatures()).toEqual([...TEMPERATURES, 31, 32]);
    });

    test('lets in the rotated device with its state file, and keeps it in its group', async () => {
      const states: unknown[] = [];
      const rotated = await site.connect('rotated.json');
      rotated.on('group', ({ state }) => states.push(state));
      await rotated.flush();
      expect(rotated.keyVersion).toBe(2);
      const plain = await site.connect('plain.json');
      await expect.poll(() => plain.publishToGroup('weather', { wind: 7 }) && states[0]).toEqual({ wind: 7 });
    });

    test('sends the command that was queued, unless from a backup, which cannot show whether it ran', async () => {
      const fate = source === 'data' ? { status: expect.any(Number) } : { state: 'unknown' };
      await expect
        .poll(() => site.read('/api/fleet/devices/site:rotated/commands'))
        .toMatchObject({ items: [{ subject: 'wake', ...fate }] });
    });

    test('keeps out the revoked device', async () => {
      const device = await site.connect('revoked.json');
      device.on('problem', () => undefined);
      await expect
        .poll(() => site.read('/api/fleet/events?thingId=site:revoked'))
        .toMatchObject({ items: [{ kind: 'revoked' }] });
      expect(device.online).toBe(false);
    });

    test("takes the legacy device's next message, and not its spent one", async () => {
      await publishLegacy(site.server, site.legacy, site.legacy.spent);
      await publishLegacy(site.server, site.legacy, site.legacy.unspent);
      await expect
        .poll(() => site.read('/api/fleet/history/site:legacy/climate/humidity'))
        .toMatchObject({
          points: [
            [expect.any(Number), 40],
            [expect.any(Number), 41],
          ],
        });
    });

    if (/^v1\b/.test(set)) return;

    test("keeps a site's member, an idempotency key and a label", async () => {
      const manager = site.as({ authorization: basic('manager', 'manager-password') });
      expect((await manager.get('/api/2/things/field:cabinet')).status).toBe(200);
      expect((await manager.get('/api/2/things/site:plain')).status).toBe(404);
      const repeated = await site.admin.post(REPEATED.path, REPEATED.body, REPEATED.headers);
      expect([repeated.status, repeated.headers.get('idempotent-replayed')]).toEqual([201, 'true']);

      const claim = { code: site.operations.labelCode, thingId: 'field:labelled' };
      expect((await site.admin.post('/api/fleet/labels/claim', claim)).status).toBe(201);
      const device = await site.connect('labelled.json');
      await device.flush();
      expect(device.online).toBe(true);
    });

    test("keeps a wall link with its picture, and the reports' signer", async () => {
      const { wallSecret, pictureId } = site.outputs;
      const wall = site.as({ authorization: `Bearer ${wallSecret}` });
      expect((await wall.get(`/api/fleet/wall/pictures/${pictureId}`)).text).toBe(PICTURE.toString());
      const { fingerprint } = await site.read('/api/fleet/reports/signer');
      const verify = twinseal(['report', 'verify', join(site.folder, 'report.zip'), '--signer', fingerprint]);
      expect(await verify.exited, verify.stdout + verify.stderr).toBe(0);
    });

    test("keeps a connection's password", async () => {
      const logins = new Set();
      const receiver = createServer((request, response) => {
        logins.add(request.headers.authorization);
        response.end();
      });
      await once(receiver.listen(site.outputs.connectionPort, '127.0.0.1'), 'listening');
      onTestFinished(() => void receiver.close());
      const command = (name) =>
        site.admin.post(`${CONNECTION}/command`, `connectivity.commands:${name}`, {
          'content-type': 'text/plain',
        });
      await command('openConnection');
      await site.admin.put('/api/2/things/field:cabinet/attributes', { door: 'left' });
      await expect.poll(() => [...logins]).toEqual([basic(...CONNECTION_LOGIN)]);
      await command('closeConnection');
    });

    test("keeps the Node device's security version, and the releases", async () => {
      const releaseKey = readFileSync(join(site.folder, 'node.pub'), 'utf8');
      const stateFile = join(site.folder, 'node.json.update');
      const device = await site.connect('node.json', {
        updates: { releaseKey, folder: temporaryFolder(), stateFile },
      });
      device.on('problem', () => undefined);
      await site.admin.post(ROLLOUTS, { version: '1.0', select: { thingIds: ['field:node'] } });
      await expect
        .poll(() => site.read('/api/fleet/devices/field:node/firmware'))
        .toMatchObject({ running: { version: '2.0' }, updates: [{ reason: 'older-security' }, {}] });
    });

    test.each(KINDS.filter((kind) => kind === 'node' || hasC))(
      'takes the log and the crash that the %s device kept',
      async (kind) => {
        const fleet = `/api/fleet/devices/field:${kind}`;
        const { keyId } = (await site.read(`${fleet}/firmware`)).running;
        const device = runCounter(kind, site.folder, site.server.mqttUrl);
        onTestFinished(() => device.stop());
        await expect
          .poll(async () =>
            (await site.read(`/api/fleet/history/field:${kind}/counter/n`)).points.map(([, n]) => n).sort(),
          )
          .toEqual([...Array(COUNTED).keys()]);
        await expect
          .poll(async () => (await site.read(`${fleet}/diagnostics`)).restarts)
          .toContainEqual(
            expect.objectContaining({ crash: expect.objectContaining({ cause: expect.any(String) }) }),
          );
        if (kind === 'posix') expect((await site.read(`${fleet}/firmware`)).running.keyId).toBe(keyId);
      },
    );
  });

  test('opens twenty years on, when its login has expired, and keeps its history in case the clock is wrong', async () => {
    const site = await open(set, 'data', TWENTY_YEARS_MS);
    for (const [path, recorded] of site.answers.filter(([path]) => path.includes('_revision'))) {
      expect(await site.read(path)).toEqual(recorded);
    }
    expect((await site.as({ cookie: site.cookie }).get('/api/fleet/me')).status).toBe(401);
    const device = await site.connect('plain.json');
    await device.report({ climate: { temperature: 19 } });
    await device.flush();
    expect(await site.temperatures()).toEqual([...TEMPERATURES, 19]);
    await site.server.stop();
  });
});
