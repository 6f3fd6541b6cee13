import { afterAll, beforeEach, expect, test } from 'vitest';
import { linkStatuses } from '../../src/core/devices/link-status.ts';
import { startMailServer } from '../outbound/receivers.ts';
import { useFreezers } from './support.ts';

const smtp = await startMailServer();
afterAll(() => smtp.stop());
beforeEach(() => void smtp.mails.splice(0));
const fleet = useFreezers({ ...smtp.settings, publicUrl: 'https://twins.example', maxAlertsPerRule: 210 });

const mailbox = async (name: string) =>
  (await fleet.admin.post('/api/fleet/channels', { name, kind: 'email', to: [`${name}@example.org`] })).body
    .id;
const subjects = () => smtp.mails.map(({ subject }) => subject);

async function addThings(namespace: string, count: number, attributes: object): Promise<string[]> {
  const ids = Array.from({ length: count }, (_, n) => `${namespace}:${n}`);
  await Promise.all(ids.map((id) => fleet.register(id, { attributes })));
  return ids;
}

test('a mail has the name, site, value with its unit, time and link', async () => {
  await fleet.register('m:1', { attributes: { name: 'Freezer 3', site: 'North' } });
  const properties = [{ feature: 'freezer', property: 'temp', type: 'number', unit: '°C', writable: false }];
  await fleet.server.parts.data.transact((transaction) =>
    transaction.write(linkStatuses, 'm:1', { properties }),
  );
  await fleet.addRule({ thingId: 'm:1', severity: 'critical', channelIds: [await mailbox('ops')] });
  for (const temp of [4, 6, -18]) await fleet.measure('m:1', temp);
  await expect
    .poll(subjects)
    .toEqual(['Critical: Warm on Freezer 3 (m:1)', 'Resolved: Warm on Freezer 3 (m:1)']);
  expect(smtp.mails[1].text).toMatch(
    /^freezer\/temp is 4 °C, above -10 °C\nDevice: Freezer 3 \(m:1\)\nSite: North\nBegan: .*\d:\d\d:\d\d .+\nEnded: .*\nPeak: 6 °C\n\nhttps:\/\/twins.example\/devices\/m%3A1\n$/,
  );
});

test("a site's manager sees its alerts, and its mail goes to the site in the site's time", async () => {
  await fleet.admin.post('/api/fleet/sites', {
    id: 'japan',
    name: 'Japan',
    timeZone: 'Asia/Tokyo',
    recipients: ['all@example.org'],
  });
  await fleet.admin.post('/api/fleet/sites', {
    id: 'kobe',
    name: 'Kobe',
    parentId: 'japan',
    recipients: ['kobe@example.org'],
  });
  const manager = await fleet.server.addUser('manager');
  await fleet.admin.put('/api/fleet/sites/kobe/members/manager', { role: 'viewer' });
  await fleet.register('kobe:1', { siteId: 'kobe' });
  await fleet.addRule({ thingId: 'kobe:1', channelIds: [await mailbox('desk')] });
  await fleet.measure('kobe:1', 4);
  await expect
    .poll(() => smtp.mails)
    .toMatchObject([{ text: expect.stringMatching(/Site: Kobe\nBegan: .*(GMT\+9|JST)/) }]);
  expect(JSON.stringify(smtp.mails[0].to).match(/\w+(?=@)/g)).toEqual(
    expect.arrayContaining(['desk', 'kobe', 'all']),
  );
  const firing = async (site: string) =>
    (await fleet.read(`alerts?state=firing&site=${site}`, manager)).total;
  expect([await firing('kobe'), await firing('elsewhere')]).toEqual([1, 0]);
  expect((await fleet.read('overview?site=japan')).firingAlerts).toBe(1);
});

test('reminders and escalation go on until someone acknowledges, and all who were told hear the end', async () => {
  const [first, second, third] = [
    await fleet.addWebhook(),
    await fleet.addWebhook(),
    await fleet.addWebhook(),
  ];
  await fleet.register('e:1');
  const escalations = [
    { afterSeconds: 1, channelIds: [second.id] },
    { afterSeconds: 3600, channelIds: [third.id] },
  ];
  const { id } = await fleet.addRule({
    thingId: 'e:1',
    channelIds: [first.id],
    remindSeconds: 1,
    escalations,
  });
  await fleet.measure('e:1', 4);
  await expect.poll(() => second.types().slice(0, 2)).toEqual(['alert.firing', 'alert.reminder']);
  expect(first.types().slice(0, 2)).toEqual(['alert.firing', 'alert.reminder']);

  const { body } = await fleet.admin.post('/api/fleet/alerts/acknowledge', { ids: [`${id}/e:1`] });
  await expect.poll(() => Date.now()).toBeGreaterThan(body.items[0].acknowledged.at + 1500);
  await fleet.measure('e:1', -18);
  for (const hook of [first, second]) {
    await expect.poll(() => hook.types().at(-1)).toBe('alert.resolved');
    expect(hook.bodies().filter(({ alert }) => alert.acknowledged)).toHaveLength(1);
  }
  expect(third.requests).toEqual([]);
});

test('a snooze holds messages back, and what still fires is told when it ends', async () => {
  const hook = await fleet.addWebhook();
  const [passing, lasting] = await addThings('z', 2, { site: 'Works' });
  const filter = 'eq(attributes/site,"Works")';
  await fleet.addRule({ filter, webhookId: hook.id });
  const snooze = (await fleet.admin.post('/api/fleet/snoozes', { filter, forSeconds: 3600 })).body;
  for (const temp of [4, -18]) await fleet.measure(passing, temp);
  await fleet.measure(lasting, 4);
  await expect
    .poll(fleet.history(lasting))
    .toMatchObject([{ snoozedUntil: expect.closeTo(snooze.until, -2) }]);
  expect(await fleet.history(passing)()).toMatchObject([{ state: 'resolved' }]);
  await fleet.admin.delete(`/api/fleet/snoozes/${snooze.id}`);
  await expect.poll(hook.bodies).toMatchObject([{ type: 'alert.firing', alert: { thingId: lasting } }]);
});

test('nobody snoozes the alerts of things that they may not change', async () => {
  const [hook, stranger] = [await fleet.addWebhook(), await fleet.server.addUser('stranger')];
  await fleet.register('z:theirs');
  await fleet.addRule({ thingId: 'z:theirs', webhookId: hook.id });
  expect((await stranger.post('/api/fleet/snoozes', { thingId: 'z:theirs', forSeconds: 60 })).status).toBe(
    404,
  );
  expect((await stranger.post('/api/fleet/snoozes', { forSeconds: 60 })).status).toBe(201);
  await fleet.measure('z:theirs', 4);
  await expect.poll(hook.types).toEqual(['alert.firing']);
});

test("a site's 200 silent devices make one message, and another site's its own", async () => {
  const ids = [
    ...(await addThings('dark', 200, { site: 'South' })),
    ...(await addThings('dark.b', 1, { site: 'East' })),
  ];
  const condition = { type: 'silence', forSeconds: 1 };
  await Promise.all(ids.map((id) => fleet.measure(id, -18)));
  const { id } = await fleet.addRule({
    name: 'Dark',
    filter: 'like(thingId,"dark*")',
    condition,
    channelIds: [await mailbox('ops')],
  });
  await expect
    .poll(() => subjects().sort())
    .toEqual(['Dark at South: 200 silent', 'Warning: Dark on dark.b:0']);
  expect(smtp.mails.map(({ text }) => text).join()).toContain('and 180 more');
  await fleet.admin.delete(`/api/fleet/alert-rules/${id}`);
  await expect
    .poll(() => subjects().slice(2).sort())
    .toEqual(['Closed: Dark on dark.b:0', 'Dark at South: 200 closed (rule deleted)']);
});

test('a rule has no more alerts than its limit, and one that says so', async () => {
  const ids = await addThings('crowd', 230, {});
  const { id } = await fleet.addRule({ filter: 'like(thingId,"crowd:*")' });
  await Promise.all(ids.map((thingId) => fleet.measure(thingId, 4)));
  const open = async () => (await fleet.read(`alerts?state=firing&ruleId=${id}&limit=500`)).items;
  await expect.poll(open).toHaveLength(211);
  expect((await open()).filter(({ thingId }) => thingId === null)).toMatchObject([
    { message: expect.stringMatching(/^More things/) },
  ]);

  const alerted = (await open()).flatMap(({ thingId }) => thingId ?? []);
  await Promise.all(alerted.map((thingId) => fleet.measure(thingId, -18)));
  await fleet.settle();
  await expect
    .poll(async () => (await open()).map(({ thingId }) => thingId).sort())
    .toEqual(ids.filter((each) => !alerted.includes(each)).sort());
});
