import { beforeAll, describe, expect, test } from 'vitest';
import { needsBrowser } from '../support/browser.ts';
import { button, fillIn, link, panel, row, sees, setUpDashboard, submitDialog } from './dashboard.ts';
import { raiseMalformed, startDevice } from './devices.ts';

const IDS = Array.from({ length: 120 }, (_, index) => `rank:t${String(index).padStart(3, '0')}`);

describe.runIf(needsBrowser())('what the dashboard states', () => {
  const dashboard = setUpDashboard();
  const rank = (thingId: string, value: number) =>
    dashboard.server.admin.put(`/api/2/things/${thingId}/attributes/rank`, value);

  beforeAll(async () => {
    const devices = IDS.map((thingId, index) => ({ thingId, attributes: { rank: index } }));
    expect((await dashboard.server.admin.post('/api/fleet/devices/batch', { devices })).status).toBe(201);
  });

  test('there is no all-clear for someone who may not see events, or under a search', async () => {
    const { server } = dashboard;
    await raiseMalformed(server, 'greenhouse:north');
    await server.addUser('tenant');
    await server.admin.put('/api/2/policies/greenhouse:north/entries/tenant', {
      subjects: { 'local:tenant': { type: 'user' } },
      resources: { 'thing:/features': { grant: ['READ', 'WRITE'], revoke: [] } },
    });
    await server.admin.put('/api/2/things/greenhouse:north/features/climate', {
      properties: { temperature: 20 },
    });
    const tenant = await dashboard.open('/', 'tenant');
    await sees(panel(tenant, 'Needs attention'), 'Nothing that you may see');
    await sees(panel(tenant, 'Recent security events'), 'No events that you may see');
    await tenant.goto('/devices/greenhouse:north');
    await sees(panel(tenant, 'Security'), 'You may not see its events');
    await link(tenant, 'Twin').click();
    await button(tenant, 'Edit').waitFor();
    expect(await button(tenant, 'Delete').count()).toBe(0);

    const page = await dashboard.open('/security?thing=NORTH');
    await link(page, 'greenhouse:north').waitFor();
    await fillIn(page, { 'Thing ID': 'south' });
    await sees(page, 'No such events');
  });

  test('a row shows a firing alert, and a re-issued device is not online', async () => {
    const { admin } = dashboard.server;
    const device = await startDevice(dashboard.server, 'cold:store');
    const condition = {
      type: 'threshold',
      feature: 'climate',
      property: 'temperature',
      direction: 'above',
      limit: 8,
    };
    await admin.post('/api/fleet/alert-rules', { name: 'Too warm', thingId: 'cold:store', condition });
    await device.report({ climate: { temperature: 20 } });
    const page = await dashboard.open('/fleet?q=cold');
    await sees(row(page, 'cold:store'), 'Alert firing');
    await sees(row(page, 'cold:store'), 'Online');

    await admin.post('/api/fleet/devices/cold:store/reissue');
    await sees(row(page, 'cold:store'), 'Offline');
    await link(page, 'cold:store').click();
    await link(page, 'Load it').click();
    await sees(page, 'Waiting for the first message');
  });

  test('a list whose order changes while it is scrolled shows each device once, and Back finds the place', async () => {
    const page = await dashboard.open('/fleet?q=rank&sort=attributes/rank');
    await sees(page, IDS[0]);
    await Promise.all(IDS.slice(0, 30).map((thingId) => rank(thingId, 1000)));
    const list = panel(page, 'Device list');
    for (const position of [39, 40, 80, 119]) {
      await list.evaluate((element, top) => element.scrollTo(0, top), position * 54 - 100);
      expect(await list.locator(`[aria-rowindex="${position + 2}"] a`).textContent()).toBe(IDS[position]);
    }

    await page.goto('/fleet?q=rank');
    await list.evaluate((element) => element.scrollTo(0, 70 * 54));
    await link(page, IDS[72]).click();
    await sees(page, 'No readings yet');
    await page.goBack();
    await link(page, IDS[72]).waitFor();
  });

  test('the RQL box shows the filter that applies, and a row can be unticked after Select all', async () => {
    const page = await dashboard.open('/fleet?filter=like(thingId,"rank:t11*")');
    await sees(page, /^10 devices$/);
    await page.getByLabel('Select all that match').check();
    await page.getByLabel('Select rank:t113').uncheck();
    await sees(page, '9 selected');
    await submitDialog(button(page, 'Revoke'), { 'Type 9 to confirm': '9' });
    const revoked = async () =>
      (await dashboard.server.admin.get('/api/fleet/devices?status=revoked')).body.items.map(
        ({ thingId }) => thingId,
      );
    await expect.poll(revoked).toEqual(IDS.slice(110).filter((thingId) => thingId !== 'rank:t113'));

    await page.goto('/fleet?filter=like(thingId,"rank:t11*")');
    await link(page, 'Fleet').click();
    await sees(page, /^12\d devices$/);
    expect(await page.getByLabel('RQL filter').inputValue()).toBe('');
  });
});
