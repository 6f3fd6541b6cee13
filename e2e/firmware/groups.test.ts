import { connectDevice } from '@twinseal/device';
import { describe, expect, test } from 'vitest';
import { startMosquitto } from '../support/brokers.ts';
import { type ServerProcess, startServerProcess } from '../support/server.ts';
import { needs } from '../support/tools.ts';
import { needsMbedTls, startDevice, untilSaid } from './support.ts';

/** The C firmware and a Node device, both in the group that the application uses. */
async function startGroup(server: ServerProcess, suite: string) {
  const { firmware } = await startDevice(server, 'group:c', { suite });
  const node = await connectDevice((await server.register('group:node', { suite })).bundle);
  const heard: unknown[] = [];
  node.on('group', ({ state }) => heard.push(state));
  await server.admin.post('/api/fleet/groups', { name: 'climate' });
  for (const id of ['group:c', 'group:node'])
    await server.admin.put(`/api/fleet/groups/climate/members/${id}`);

  async function exchange(temperature: number) {
    heard.length = 0;
    await expect
      .poll(() => heard[0])
      .toEqual({ climate: { temperature: expect.any(Number), humidity: expect.any(Number) } });
    node.publishToGroup('climate', { climate: { temperature } });
    await untilSaid(firmware, `A neighbour measures ${temperature} °C`);
  }
  return { exchange, stop: () => Promise.all([firmware.stop(), node.close()]) };
}

describe.runIf(await needsMbedTls())('a group of C and Node devices', () => {
  test('talks under AES-GCM on the embedded broker', async () => {
    const server = await startServerProcess();
    const group = await startGroup(server, 'aes-128-gcm');
    await group.exchange(-3.5);
    await group.stop();
    await server.stop();
  });

  test.runIf(needs('mosquitto'))('goes on while the server is down, across a broker restart', async () => {
    const broker = await startMosquitto();
    const server = await startServerProcess({ TWINSEAL_BROKER_URL: broker.url });
    const group = await startGroup(server, 'ascon-aead128');
    await group.exchange(1.5);
    await server.stop('SIGKILL');
    await broker.stop('SIGKILL');
    await broker.start();
    await group.exchange(2.5);
    await group.stop();
    await broker.stop();
  });
});
