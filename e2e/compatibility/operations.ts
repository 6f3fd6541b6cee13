// What a set holds from version 2 on, of all that serves to run a fleet.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { makeOwnKey } from '@twinseal/device';
import { drawCode } from '../../apps/twin-server/src/tools/flash/label.ts';
import { until } from '../support/processes.ts';
import type { Site } from './site.ts';

const FLEET = '/api/fleet';

/** What later tests need to find these again. */
export interface Operations {
  readonly channelId: string;
  readonly jobId: string;
  readonly labelCode: string;
}

export const REPEATED = {
  path: `${FLEET}/sites`,
  body: { id: 'bergen', name: 'Bergen', timeZone: 'Europe/Oslo', parentId: 'norway' },
  headers: { 'idempotency-key': 'a-key-that-outlives-an-upgrade' },
};

export async function addSitesAndTypes(site: Site): Promise<void> {
  const { server } = site;
  const timeZone = 'Europe/Oslo';
  await site.call('POST', `${FLEET}/sites`, { id: 'norway', name: 'Norge', timeZone });
  await site.call('POST', `${FLEET}/sites`, {
    id: 'oslo',
    name: 'Oslo kjølelager',
    timeZone,
    parentId: 'norway',
  });
  await server.admin.post(REPEATED.path, REPEATED.body, REPEATED.headers);
  await server.addUser('manager');
  await site.call('PUT', `${FLEET}/sites/norway/members/manager`, { role: 'viewer' });
  const setpoint = { feature: 'cabinet', property: 'setpoint', type: 'number', writable: true };
  const properties = [
    { ...setpoint, unit: '°C', min: -30, max: 0, default: -18 },
    { feature: 'cabinet', property: 'temperature', type: 'number', unit: '°C', precision: 1 },
  ];
  await site.call('POST', `${FLEET}/types`, { id: 'freezer', name: 'Freezer', properties });
  await site.call('PUT', `${FLEET}/types/freezer/sites/oslo`, { 'cabinet/setpoint': -22 });
}

/** Leaves an acknowledged alert whose message is a dead letter, a snooze, a job and a label that waits. */
export async function addOperations(site: Site): Promise<Operations> {
  const { server, folder } = site;
  const post = async (path: string, body: unknown) =>
    (await site.call('POST', `${FLEET}/${path}`, body)).body;
  const get = async (path: string) => (await site.call('GET', `${FLEET}/${path}`)).body;

  // The server has no such route, so the message is refused for good.
  const channel = await post('channels', { name: 'Chat', kind: 'slack', url: `${server.url}/api/nowhere` });
  const thingId = 'field:cabinet';
  await server.register(thingId, { siteId: 'oslo', typeId: 'freezer' });
  const condition = {
    type: 'threshold',
    feature: 'cabinet',
    property: 'temperature',
    direction: 'above',
    limit: -10,
  };
  const rule = await post('alert-rules', { name: 'Thawing', thingId, condition, channelIds: [channel.id] });
  await site.call('PUT', `/api/2/things/${thingId}/features/cabinet/properties/temperature`, -4);
  const alert = await until('the alert', async () => (await get(`alerts?thingId=${thingId}`)).items[0]);
  await until(
    'the dead letter',
    async () => (await get(`channels/${channel.id}/deliveries`)).deadLetters.length,
  );
  await post('alerts/acknowledge', { ids: [alert.id], note: 'The door was open.' });
  await post('snoozes', { forSeconds: 86_400, ruleId: rule.id, note: 'Defrosting' });

  const action = { type: 'desired', feature: 'cabinet', property: 'setpoint', value: -25 };
  const { jobId } = await post('bulk', { select: { thingIds: [thingId] }, action });

  const labelCode = drawCode();
  const bundle = await makeOwnKey((publicKey) => post('labels', { publicKey, code: labelCode }));
  writeFileSync(join(folder, 'labelled.json'), `${JSON.stringify(bundle, null, 2)}\n`);
  return { channelId: channel.id, jobId, labelCode };
}

export function questionsAboutOperations({ channelId, jobId }: Operations): string[] {
  const lists =
    'sites types channels snoozes labels jobs firmware/releases firmware/rollouts alerts?history=true';
  return [
    '/api/2/policies/twinseal.site:oslo',
    '/api/2/things/field:cabinet',
    ...[
      ...lists.split(' '),
      'types/freezer',
      `jobs/${jobId}`,
      `channels/${channelId}/deliveries`,
      'devices/field:cabinet',
      ...['node', 'posix'].flatMap((kind) => [
        `devices/field:${kind}/firmware`,
        `devices/field:${kind}/diagnostics`,
      ]),
      'history/field:node/counter/n?origins=true',
    ].map((path) => `${FLEET}/${path}`),
  ];
}
