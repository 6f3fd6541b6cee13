import { keysInMemory } from '@twinseal/device';
import { unzipSync } from 'fflate';
import { describe, expect, test, vi } from 'vitest';
import { linkStatuses } from '../../src/core/devices/link-status.ts';
import { restoreMarks } from '../../src/core/restores/restores.ts';
import { jobPages, jobRecords, newJob, writeItems } from '../../src/features/jobs/record.ts';
import { ITEMS_KEPT, JOBS_KEPT_PER_USER, removeOldJobs, surplus } from '../../src/features/jobs/retention.ts';
import { storedRollouts, storedStages } from '../../src/features/jobs/stored-rollouts.ts';
import { type Api, useFleet } from '../fleet/support.ts';
import { online, register } from '../link/support.ts';

const fleet = useFleet();
const INTERVAL = { type: 'desired', feature: 'config', property: 'interval' };

async function start(q: string, action: object, api: Api = fleet.admin) {
  const answer = await api.post('/api/fleet/bulk', { select: { q }, action });
  expect(answer.status, answer.text).toBe(200);
  return jobOf(JSON.parse(answer.text).jobId, api);
}

function jobOf(id: string, api: Api = fleet.admin) {
  const read = (query = '') => fleet.read(`jobs/${id}${query}`, api);
  return {
    id,
    read,
    states: async () => (await read()).items.map(({ state }: { state: string }) => state),
    act: async (action: string) => JSON.parse((await api.post(`/api/fleet/jobs/${id}/${action}`)).text),
  };
}

const registerAll = (site: string, count: number) =>
  fleet.admin.post('/api/fleet/devices/batch', {
    devices: Array.from({ length: count }, (_, n) => ({ thingId: `${site}:${String(n).padStart(3, '0')}` })),
  });

describe('a command to many', () => {
  test("tells each device's outcome, and a retry runs it only where it surely did not run", async () => {
    const ran: string[] = [];
    let isBroken = true;
    for (const name of ['bad', 'good']) {
      await online(await register(fleet.server, `lamp:${name}`), {
        onCommand() {
          ran.push(name);
          return name === 'bad' && isBroken ? { status: 500, payload: 'no bulb' } : { status: 200 };
        },
      });
    }
    await fleet.admin.put('/api/2/things/lamp:twin', {});
    const job = await start('lamp', { type: 'command', subject: 'led', payload: { on: true } });
    await expect.poll(job.read).toMatchObject({
      state: 'finished',
      action: { subject: 'led', payload: { on: true } },
      counts: { acknowledged: 1, failed: 2 },
      items: [
        {
          thingId: 'lamp:bad',
          state: 'failed',
          reason: 'The device answered with status 500.',
          reply: '"no bulb"',
        },
        { thingId: 'lamp:good', state: 'acknowledged' },
        { thingId: 'lamp:twin', state: 'failed', reason: 'This thing has no device.' },
      ],
    });
    expect((await job.read('?state=failed&offset=1')).items).toMatchObject([{ thingId: 'lamp:twin' }]);

    isBroken = false;
    expect(await job.act('retry')).toMatchObject({ state: 'running' });
    await expect.poll(job.read).toMatchObject({ state: 'finished', counts: { acknowledged: 2, failed: 1 } });
    expect(ran.sort()).toEqual(['bad', 'bad', 'good']);
  });

  test('is cancelled before a device that connects later can run it', async () => {
    const bundle = await register(fleet.server, 'late:1');
    const job = await start('late', { type: 'command', subject: 'open', timeoutMs: 600_000 });
    expect(await job.states()).toEqual(['queued']);
    await Promise.all([job.act('cancel'), job.act('cancel')]);
    await expect
      .poll(job.read)
      .toMatchObject({ state: 'cancelled', cancelledBy: 'admin', counts: { expired: 1 } });

    const ran: string[] = [];
    await online(bundle, { onCommand: ({ subject }) => void ran.push(subject) });
    await expect
      .poll((await start('late', { type: 'command', subject: 'ping' })).states)
      .toEqual(['acknowledged']);
    expect(ran).toEqual(['ping']);
    expect((await fleet.read('audit?action=job.cancel')).items).toHaveLength(1);
  });

  test('goes on after a restart in the middle, and queues nothing twice', async () => {
    await registerAll('many', 900);
    const action = { type: 'command', subject: 'led', timeoutMs: 600_000 };
    const answer = await fleet.admin.post('/api/fleet/jobs', { select: { q: 'many' }, action });
    expect(answer).toMatchObject({ status: 202, body: { total: 900, state: 'running' } });
    const { id } = JSON.parse(answer.text);
    await fleet.server.restart();
    await expect.poll(() => fleet.server.parts.data.get(jobRecords, id)?.counts.pending).toBe(0);
    const sent = (await fleet.read('audit?action=command.send&limit=1000')).items
      .map(({ thingId }: { thingId: string }) => thingId)
      .filter((thingId: string) => thingId.startsWith('many:'));
    expect([sent.length, new Set(sent).size]).toEqual([900, 900]);
    expect((await jobOf(id).read('?offset=399&limit=2')).items).toMatchObject([
      { thingId: 'many:399' },
      { thingId: 'many:400' },
    ]);
  });
});

describe('a setting for many', () => {
  const onDesired = ({ config }: { config?: { interval?: number } }) =>
    (config?.interval ?? 0) > 3600 ? { config: { interval: 'Too long.' } } : undefined;

  test('ends as the device answers this value, not the one before', async () => {
    const bundle = await register(fleet.server, 'set:1');
    const device = await online(bundle, { onDesired });
    const refused = await start('set:1', { ...INTERVAL, value: 99_999 });
    await expect.poll(refused.read).toMatchObject({ items: [{ state: 'failed', reply: 'Too long.' }] });

    await device.close();
    const replaced = await start('set:1', { ...INTERVAL, value: 20 });
    const accepted = await start('set:1', { ...INTERVAL, value: 30 });
    await expect.poll(replaced.states).toEqual(['expired']);
    expect(await accepted.states()).toEqual(['queued']);
    await fleet.server.restart({ mqttPort: Number(new URL(bundle.broker.url).port) });
    await online(bundle, { onDesired });
    await expect.poll(accepted.read).toMatchObject({ state: 'finished', counts: { acknowledged: 1 } });
  });

  test('is taken back by a cancellation, and fails when its thing goes', async () => {
    await registerAll('undo', 3);
    await fleet.admin.put('/api/2/things/undo:000/features/config', { desiredProperties: { interval: 5 } });
    const job = await start('undo', { ...INTERVAL, value: 60 });
    await fleet.admin.delete('/api/2/things/undo:002');
    await expect.poll(job.states).toEqual(['queued', 'queued', 'failed']);
    await job.act('cancel');
    await expect.poll(job.states).toEqual(['expired', 'expired', 'failed']);
    const desired = async (thingId: string) =>
      (await fleet.admin.get(`/api/2/things/${thingId}/features/config/desiredProperties`)).body;
    expect([await desired('undo:000'), await desired('undo:001')]).toEqual([{ interval: 5 }, {}]);
  });
});

describe('a rotation of many', () => {
  test('is done only where the key has changed, and a cancellation withdraws the rest', async () => {
    await online(await register(fleet.server, 'key:1'), {
      keyStore: keysInMemory(),
    });
    await Promise.all([fleet.register('key:2'), fleet.register('key:3')]);
    const job = await start('key:', { type: 'rotate' });
    await fleet.server.parts.data.transact((transaction) =>
      transaction.write(linkStatuses, 'key:3', { canRotate: false }),
    );
    await expect.poll(job.states).toEqual(['acknowledged', 'queued', 'failed']);
    expect((await job.read()).state).toBe('running');
    await job.act('cancel');
    await expect.poll(job.states).toEqual(['acknowledged', 'expired', 'failed']);
    expect(await fleet.read('devices/key:1')).toMatchObject({ keyVersion: 2 });
    expect(await fleet.read('devices/key:2')).toMatchObject({ keyVersion: 1, rotating: false });
  });

  test('in stages is a job too, which does not finish while a device has its old key', async () => {
    await fleet.register('absent:1');
    const { jobId } = JSON.parse(
      (await fleet.admin.post('/api/fleet/rollouts', { select: { q: 'absent' } })).text,
    );
    await expect.poll(() => fleet.read(`rollouts/${jobId}`)).toMatchObject({ state: 'finished', waiting: 1 });
    expect(await jobOf(jobId).read()).toMatchObject({
      state: 'running',
      finishedAt: null,
      counts: { queued: 1 },
    });
  });

  test('that version 1 left halted goes on from where it was', async () => {
    const targets = [];
    for (const thingId of ['old:1', 'old:2'])
      targets.push([thingId, (await fleet.register(thingId)).handle, 1] as const);
    await fleet.admin.post('/api/fleet/devices/old:1/rotate');
    const facts = {
      id: 'r1',
      by: 'admin',
      startedAt: 1,
      state: 'halted',
      stage: 1,
      stages: 2,
      total: 2,
    } as const;
    const [first, second] = [targets.slice(0, 1), targets.slice(1)];
    await fleet.server.parts.data.transact((transaction) => {
      transaction.write(storedRollouts, 'r1', {
        ...facts,
        stageSeconds: 1,
        asked: { at: 1, reachable: first },
      });
      transaction.write(storedStages, 'r1/1', first);
      transaction.write(storedStages, 'r1/2', second);
    });
    await fleet.server.restart();
    expect(await fleet.read('rollouts/r1')).toMatchObject({ ...facts, waiting: 1, holdingUp: ['old:1'] });
    await fleet.admin.post('/api/fleet/rollouts/r1/continue');
    await expect.poll(() => fleet.read('rollouts/r1')).toMatchObject({ state: 'finished', waiting: 2 });
  });
});

describe('an import', () => {
  const csv = (site: string, count: number) =>
    `thingId,room\n${Array.from({ length: count }, (_, n) => `${site}:${n},room ${n}\n`).join('')}`;
  const upload = (path: string, text: string) =>
    fleet.admin.post(`/api/fleet/${path}`, text, { 'content-type': 'text/csv' });

  test('goes on after a restart, with every attribute and every bundle', async () => {
    const job = jobOf(JSON.parse((await upload('jobs/import', csv('cold', 700))).text).id);
    await fleet.server.restart();
    await expect
      .poll(() => job.read('?limit=0'))
      .toMatchObject({ state: 'finished', counts: { acknowledged: 700 } });
    expect((await fleet.admin.get('/api/2/things/cold:699/attributes')).body).toEqual({ room: 'room 699' });
    expect((await fleet.admin.get(`/api/fleet/jobs/${job.id}/bundles`)).headers.get('bundle-count')).toBe(
      '700',
    );
  });

  test('that is all or none leaves nothing if a row fails after the check', async () => {
    const { enrolment } = fleet.server.parts;
    const enrol = enrolment.enrol.bind(enrolment);
    const rival = vi.spyOn(enrolment, 'enrol').mockImplementation(async (principal, registrations) => {
      if (registrations[0]?.thingId === 'race:2') await enrol(principal, registrations);
      return enrol(principal, registrations);
    });
    await fleet.admin.put('/api/2/things/race:0', {});
    expect((await upload('devices/import', csv('race', 3))).status).toBe(409);
    rival.mockRestore();
    expect((await fleet.read('devices?q=race')).items).toMatchObject([
      { thingId: 'race:0', status: 'no-device' },
      { thingId: 'race:2', status: 'never-seen' },
    ]);
  });
});

test('a job in restored data does nothing more, since it may have been done', async () => {
  await fleet.register('copy:1');
  await fleet.server.parts.data.transact((transaction) => {
    const facts = { id: 'copy', by: 'admin', createdAt: Date.now(), total: 1, selection: {} };
    transaction.write(jobRecords, 'copy', newJob({ ...facts, action: { type: 'revoke' } }));
    writeItems(transaction, 'copy', 0, [[0, { thingId: 'copy:1', state: 'pending' }]]);
    transaction.write(restoreMarks, 'test', transaction.now);
  });
  await fleet.server.restart();
  await fleet.server.parts.data.transact((transaction) =>
    transaction.write(jobRecords, 'copy', { storage: 'stored' }),
  );
  expect(await jobOf('copy').states()).toEqual(['unknown']);
});

test('a job shows to its author and to admins, and its content only to those who may read it', async () => {
  const [ann, bob] = [await fleet.server.addUser('ann'), await fleet.server.addUser('bob', 'operator')];
  await ann.put('/api/2/things/private:1', { attributes: { name: 'Safe' } });
  const job = await start('private', { ...INTERVAL, value: 'secret' }, ann);
  expect(await job.read()).toMatchObject({ action: { value: 'secret' }, items: [{ name: 'Safe' }] });
  expect(await fleet.read('jobs', bob)).toEqual({ items: [], total: 0 });
  for (const action of ['cancel', 'retry']) expect((await jobOf(job.id, bob).act(action)).status).toBe(404);
  expect(await jobOf(job.id).read()).toMatchObject({ by: 'ann', items: [{ state: 'acknowledged' }] });
  expect(JSON.stringify([await jobOf(job.id).read(), await fleet.read('jobs')])).not.toMatch(/secret|Safe/);
});

test('bundles come again for a job or a selection, to their key holders alone', async () => {
  const kim = await fleet.server.addUser('kim', 'operator');
  const bundle = await fleet.register('zip:hers', {}, kim);
  await fleet.register('zip:other');
  const job = await start('zip', { type: 'rotate' }, kim);
  const files = async (path: string, api: Api, body?: object) => {
    const init = body && { method: 'POST', body: JSON.stringify(body) };
    const headers = { ...api.headers, 'content-type': 'application/json' };
    const response = await fetch(`${fleet.server.url}/api/fleet/${path}`, { headers, ...init });
    const entries = Object.entries(unzipSync(new Uint8Array(await response.arrayBuffer())));
    return entries.map(([name, bytes]) => [name, Buffer.from(bytes).toString()]);
  };
  expect(await files(`jobs/${job.id}/bundles`, kim)).toEqual([
    ['LEFT-OUT.txt', expect.stringMatching(/not a key holder.*zip:other/)],
    ['zip_hers.bundle.json', expect.stringContaining(bundle.key)],
  ]);
  expect(await files('bundles', fleet.admin, { select: { q: 'zip' } })).toHaveLength(2);
  expect((await fleet.read('audit?action=bundle.download&thingId=zip:hers')).items).toHaveLength(2);
  expect((await kim.post('/api/fleet/bundles', { select: { q: 'zip:other' } })).status).toBe(403);
  expect((await kim.post('/api/fleet/bundles', { select: {} })).status).toBe(400);
});

describe('old jobs', () => {
  const job = (by: string, createdAt: number, total: number) =>
    newJob({ id: `${by}${createdAt}`, by, createdAt, total, action: { type: 'revoke' }, selection: {} });

  test('go oldest first, and from the user who holds the most', () => {
    const busy = Array.from({ length: JOBS_KEPT_PER_USER + 2 }, (_, index) => job('busy', index, 1));
    const large = [1, 2, 3].map((index) => job('large', index, ITEMS_KEPT * 0.4));
    const removed = surplus([job('quiet', 0, 9), job('quiet', 1, 9), ...busy, ...large]);
    expect(removed.map(({ id }) => id)).toEqual(['large1', 'busy0', 'busy1']);
  });

  test('that a crash left half stored never run, and leave nothing', async () => {
    const { data } = fleet.server.parts;
    await fleet.register('half:1');
    await data.transact((transaction) => {
      transaction.write(jobRecords, 'admin1', job('admin', 1, 2));
      writeItems(transaction, 'admin1', 0, [[0, { thingId: 'half:1', state: 'pending' }]]);
    });
    expect((await jobOf('admin1').read()).status).toBe(404);
    await removeOldJobs(data);
    expect([data.get(jobRecords, 'admin1'), await data.count(jobPages, { prefix: 'admin1/' })]).toEqual([
      undefined,
      0,
    ]);
    expect((await fleet.read('devices/half:1')).status).toBe('never-seen');
  });
});
