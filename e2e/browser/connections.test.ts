import { describe, expect, onTestFinished, test } from 'vitest';
import { listen } from '../../apps/twin-server/test/connections/support.ts';
import { startMosquitto } from '../support/brokers.ts';
import { needsBrowser } from '../support/browser.ts';
import { needs } from '../support/tools.ts';
import { button, expectAccessible, fillIn, PHONE, sees, setUpDashboard, submitDialog } from './dashboard.ts';
import { startDevice } from './devices.ts';

describe.runIf(needsBrowser() && needs('mosquitto'))('connections', () => {
  const dashboard = setUpDashboard();

  test('a target is tested, added, and shows an outage', async () => {
    dashboard.allowError(/504/);
    const broker = await startMosquitto();
    const { heard } = await listen(broker.url, 'twins/#');
    const page = await dashboard.open('/connections');
    await button(page, 'Add a connection').click();
    const dialog = page.getByRole('dialog');
    await fillIn(dialog, {
      Name: 'ERP',
      Address: dashboard.server.mqttUrl,
      'User name': 'erp',
      Password: 'p@ss/word',
    });
    await sees(dialog, 'It sends plaintext');
    await sees(dialog, "This is the devices' own broker");
    await button(dialog, 'Test').click();
    await sees(dialog, /The test failed: The broker refused the login/);
    await expectAccessible(page);
    await fillIn(dialog, { Address: broker.url });
    expect(await dialog.getByText("devices' own broker").count()).toBe(0);
    await button(dialog, 'Test').click();
    await sees(dialog, 'The test succeeded');
    await button(dialog, 'Add').click();
    await sees(page, 'Connected');

    const device = await startDevice(dashboard.server, 'room:one');
    await device.report({ climate: { temperature: 21 } });
    await expect.poll(() => heard[0]?.topic).toBe('twins/room:one');
    await button(page, 'Edit ERP').click();
    const text = await dialog.getByLabel('Definition').inputValue();
    expect(text).toContain('"password": "*****"');
    await fillIn(dialog, { Definition: text.replace('"ERP"', '"Billing"') });
    await button(dialog, 'Save').click();
    await sees(page, 'Billing');

    await broker.stop('SIGKILL');
    await device.report({ climate: { temperature: 22 } });
    await sees(page, /s behind/);
    await button(page, 'Log').click();
    await sees(page.getByRole('table'), 'Not connected: Nothing listens');
    await expectAccessible(page);
  });

  test('a source takes in plain JSON and commands, on a phone', async () => {
    const broker = await startMosquitto();
    onTestFinished(() => broker.stop());
    const peer = await listen(broker.url, 'ditto/out/#');
    await dashboard.server.admin.put('/api/2/things/home:shed', {});
    const page = await dashboard.open('/connections', 'admin', PHONE);
    const add = async (Kind: string, values: object) => {
      const common = { Kind, Name: Kind, Address: broker.url, 'Writes as': 'local:admin' };
      await submitDialog(button(page, 'Add a connection'), { ...common, ...values });
      await sees(page.getByRole('listitem').filter({ has: button(page, `Edit ${Kind}`) }), 'Connected');
    };
    await add('plain', { Values: 'climate/temperature = AM2301/Temperature' });
    await add('commands', {});
    await peer.publish('tele/shed/SENSOR', '{"AM2301":{"Temperature":7.5}}');
    await sees(page, '1 received');
    const retrieve = {
      topic: 'home/shed/things/twin/commands/retrieve',
      path: '/features/climate/properties',
    };
    await peer.publish('ditto/in/home:shed', JSON.stringify(retrieve));
    await expect.poll(peer.json).toMatchObject([{ value: { temperature: 7.5 } }]);
    await expectAccessible(page);
  });

  test('the preset for Home Assistant offers a switch', async () => {
    const broker = await startMosquitto();
    onTestFinished(() => broker.stop());
    const { heard } = await listen(broker.url, 'homeassistant/switch/#');
    const commands = [{ command: 'led', parameters: { on: 'boolean' } }];
    await dashboard.server.admin.post('/api/fleet/types', { id: 'lamp', name: 'Lamp', commands });
    await dashboard.server.register('home:lamp', { typeId: 'lamp' });
    const page = await dashboard.open('/connections');
    await submitDialog(button(page, 'Add a connection'), { Kind: 'home', Name: 'Home', Address: broker.url });
    await expect
      .poll(() => heard.map(({ text }) => text).join())
      .toContain('twinseal-ha/home:lamp/%2Fled/set');
  });
});
