// What a set holds, put in through the API and the link as a user would.
import { randomBytes } from 'node:crypto';
import { copyFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { sealLegacy } from '../../apps/twin-server/src/link/legacy/cipher.ts';
import { until } from '../support/processes.ts';
import { ADMIN_PASSWORD, type ServerProcess } from '../support/server.ts';
import { connectTo, type Manifest, publishLegacy } from './set.ts';

const DAY_MS = 86_400_000;
const PASSPHRASE = 'clé de test ﬁxe';

const DECLARATIONS = [
  { feature: 'climate', property: 'temperature', unit: '°C', min: -40, max: 80 },
  { feature: 'config', property: 'interval', writable: true },
  { command: 'led', parameters: { on: 'boolean' }, shows: 'led/on' },
] as const;

export class Site {
  readonly server: ServerProcess;
  readonly folder: string;

  constructor(server: ServerProcess, folder: string) {
    this.server = server;
    this.folder = folder;
  }

  async call(method: string, path: string, body?: unknown) {
    const answer = await this.server.admin.call(method, path, body);
    if (answer.status >= 300) throw new Error(`${method} ${path} gave ${answer.status}: ${answer.text}`);
    return answer;
  }

  async addTwins(): Promise<void> {
    const everything = { grant: ['READ', 'WRITE'], revoke: [] };
    await this.server.addUser('vera', 'viewer');
    await this.server.addUser('tenant');
    await this.call('PUT', '/api/2/policies/site:shared', {
      entries: {
        owner: {
          subjects: { 'local:admin': { type: 'user' } },
          resources: { 'thing:/': everything, 'policy:/': everything, 'message:/': everything },
        },
        guest: {
          subjects: { 'local:tenant': { type: 'user' } },
          resources: {
            'thing:/': { grant: ['READ'], revoke: [] },
            'thing:/attributes/secret': { grant: [], revoke: ['READ'] },
          },
        },
      },
    });
    await this.call('PUT', '/api/2/things/site:pump', {
      policyId: 'site:shared',
      attributes: { name: 'Pompe à eau 💧', serial: 9007199254740993n, secret: 'hidden', tags: [1.5, null] },
      features: { motor: { properties: { rpm: 1200 }, desiredProperties: { rpm: 1500 } } },
    });
    await this.call('PUT', '/api/2/things/site:gone', { policyId: 'site:shared' });
    await this.call('DELETE', '/api/2/things/site:gone');
  }

  async addDevices(): Promise<void> {
    const devices = {
      plain: { attributes: { name: 'North bed' } },
      rotated: { suite: 'aes-128-gcm', rotateEveryDays: 90 },
      revoked: {},
    };
    for (const [name, more] of Object.entries(devices)) {
      const { path } = await this.server.register(`site:${name}`, more);
      copyFileSync(path, join(this.folder, `${name}.json`));
    }
    const fleet = '/api/fleet';
    const locked = await this.call('POST', `${fleet}/devices/site:plain/bundle`, { passphrase: PASSPHRASE });
    writeFileSync(join(this.folder, 'plain.locked.json'), locked.text);
    await this.call('POST', `${fleet}/devices/site:revoked/revoke`);
    await this.call('PUT', '/api/2/things/site:plain/features/config', {
      desiredProperties: { interval: 30 },
    });
    await this.call('POST', `${fleet}/groups`, { name: 'weather', members: ['site:plain', 'site:rotated'] });
    await this.call('POST', `${fleet}/things/site:plain/vendors`, {
      user: 'tenant',
      features: ['climate'],
      until: Date.now() + 30 * DAY_MS,
    });
    // No rule names this webhook, so nothing is ever sent to it.
    await this.call('POST', `${fleet}/webhooks`, { name: 'Unused', url: 'https://hooks.example/twinseal' });
    for (const [name, direction, limit] of [
      ['Too warm', 'above', 25],
      ['Frost', 'below', 0],
    ]) {
      const condition = { type: 'threshold', feature: 'climate', property: 'temperature', direction, limit };
      await this.call('POST', `${fleet}/alert-rules`, { name, condition });
    }

    const device = await connectTo(this.server, join(this.folder, 'rotated.json'));
    await device.flush();
    await this.call('POST', `${fleet}/rollouts`, { select: { thingIds: ['site:rotated'] } });
    await until('the rollout to finish', async () => {
      return (await this.call('GET', `${fleet}/rollouts`)).body.items[0].state === 'finished';
    });
    await device.flush();
    await device.close();
  }

  /** One visit of site:plain: a reading for each temperature, a value of every other type, and two commands. */
  async visit(temperatures: number[]): Promise<void> {
    const device = await connectTo(this.server, join(this.folder, 'plain.json'), {
      declarations: DECLARATIONS,
      onCommand: ({ subject, payload }) => (subject === 'led' ? { status: 200, payload } : { status: 404 }),
    });
    for (const temperature of temperatures) {
      await device.report({ climate: { temperature } });
      // History is in order of estimated time, which cannot tell apart the readings of one burst.
      await device.flush();
      await sleep(50);
    }
    await device.report({
      meter: { pulses: 2n ** 60n + 1n, mode: 'éco', open: true, wind: { speed: 7.25 } },
    });
    await device.flush();
    await this.call('POST', '/api/2/things/site:plain/inbox/messages/led', { on: true });
    await this.server.admin.post('/api/2/things/site:plain/inbox/messages/siren', {});
    await device.close();
  }

  async addLegacyDevice(): Promise<Manifest['legacy']> {
    const [tid, key] = ['site:legacy', randomBytes(16)];
    const imported = await this.call('POST', '/api/fleet/legacy-devices', {
      thingId: tid,
      key: key.toString('hex'),
      variant: 'ascon-128a',
      mapping: { h: 'climate/humidity' },
    });
    const seal = (h: number): string => {
      const nonce = randomBytes(16);
      const secret = { variant: 'ascon-128a', key, associatedData: Buffer.from(tid) } as const;
      const payload = Buffer.from(sealLegacy(secret, nonce, Buffer.from(JSON.stringify({ h }))));
      return JSON.stringify({ payload: payload.toString('hex'), tid, nonce: nonce.toString('hex') });
    };
    const { username, password } = imported.body.login;
    const legacy = { username, password, spent: seal(40), unspent: seal(41) };
    await publishLegacy(this.server, legacy, legacy.spent);
    await until(
      'the reading',
      async () => (await this.call('GET', `/api/2/things/${tid}`)).body.features?.climate,
    );
    return legacy;
  }

  /** Leaves a security event, once the first copy is old enough for this one to count as a replay. */
  async replay(legacy: Manifest['legacy']): Promise<void> {
    await publishLegacy(this.server, legacy, legacy.spent);
    const events = '/api/fleet/events?thingId=site:legacy&kind=replay';
    await until('the event', async () => (await this.call('GET', events)).body.total);
  }

  async addLogins(): Promise<Omit<Manifest, 'madeAt' | 'legacy'>> {
    const passwords = { admin: ADMIN_PASSWORD, vera: 'vera-password', tenant: 'tenant-password' };
    const login = await this.call('POST', '/api/fleet/login', { name: 'vera', password: passwords.vera });
    const { body } = await this.call('POST', '/api/fleet/tokens', { label: 'script', user: 'tenant' });
    const cookie = login.headers.getSetCookie()[0]?.split(';')[0] ?? '';
    return { passwords, token: body.token, cookie, passphrase: PASSPHRASE };
  }
}
