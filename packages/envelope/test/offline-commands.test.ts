import { expect, test } from 'vitest';
import { connected } from './support/world.ts';

test('a command for a device that is offline is not sent until the device is heard again', async () => {
  const { world, device, server, broker } = await connected({ heartbeat: 10_000 });
  const { route } = broker;
  broker.route = () => {};
  await world.pass(26_000);
  const brief = server.command(device.handle, 'brief', 1000);
  const patient = server.command(device.handle, 'patient', 600_000);
  await world.pass(10_000);
  expect(brief.outcomes).toEqual([]);

  broker.route = route;
  await world.pass(120_000);
  expect(brief.outcomes).not.toContainEqual({ state: 'unknown' });
  expect(patient.outcomes).toMatchObject([{ state: 'replied' }]);
  expect(device.ran).toHaveLength(1);
});
