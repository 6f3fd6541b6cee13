import { randomBytes } from 'node:crypto';
import { expect, test } from 'vitest';
import { makeKey, publish } from '../../apps/twin-server/test/updates/maker.ts';
import { startDevice } from '../link/support.ts';
import { temporaryFolder } from '../support/processes.ts';
import {
  button,
  expectAccessible,
  fillIn,
  link,
  PHONE,
  row,
  sees,
  setUpDashboard,
  submitDialog,
} from './dashboard.ts';

const dashboard = setUpDashboard();

test('a release is rolled out, halts on a refusal, and shows in the fleet', async () => {
  const { server } = dashboard;
  const key = makeKey();
  for (const [name, { pem }] of Object.entries({ north: key, south: key, odd: makeKey() })) {
    const { path } = await server.register(`yard:${name}`);
    await (
      await startDevice(path, { updates: { releaseKey: pem, folder: temporaryFolder() } })
    ).finishUpdate();
  }
  const page = await dashboard.open('/firmware');
  await sees(page, 'twinseal firmware keygen');
  await expectAccessible(page);
  for (const version of ['1.1.0', '1.2.0'])
    await publish(server.admin, { key, board: 'node', version, image: randomBytes(30_000) });

  await link(page, 'Roll out 1.1.0').click();
  await sees(page, '3 devices');
  await fillIn(page, { Percent: '50, 10' });
  await button(page, 'Start the rollout').click();
  await sees(page, 'Give rising percentages');
  await expectAccessible(page);
  await fillIn(page, { Percent: '' });
  await button(page, 'Start the rollout').click();
  await sees(row(page, 'yard:odd'), 'The signature is not by the release key');
  await sees(page, 'Halted: no device starts');
  await expectAccessible(page);
  await button(page, 'Resume').click();
  await sees(page, '2 installed, 1 failed');
  await sees(page, 'Finished');

  const fleet = await dashboard.open('/firmware');
  await link(row(fleet.getByRole('table', { name: 'Releases' }), '1.1.0'), '1.1.0').click();
  await sees(row(fleet, 'yard:north'), 'firmware 1.1.0');
  expect(await row(fleet, 'yard:odd').count()).toBe(0);

  const device = await dashboard.open('/devices/yard:north/firmware');
  await submitDialog(button(device, 'Update this device'), { Version: '1.2.0' });
  await sees(row(device, '1.2.0'), 'Installed');
  await expectAccessible(device);
  await expectAccessible(await dashboard.open('/firmware', 'admin', PHONE));
  await sees(
    await dashboard.open('/firmware/releases/1.2.0/roll-out?firmware=1.1.0'),
    '1 device: yard:south',
  );
});
