// The MQTT clients' own timeouts run in real time, which the schedules do not reach.
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { type AddressInfo, connect, createServer, type Socket } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { connectDevice } from '@twinseal/device';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { type ServerProcess, startServerProcess } from '../support/server.ts';
import { needsCompiler, runFirmware } from './support.ts';

/** More than either client's first timeout. */
const DELAY_MS = Number(process.env.TWINSEAL_BROKER_DELAY_MS ?? 16_000);
const LIMIT_MS = 30 * DELAY_MS;

/** Registers a device whose bundle leads through a relay that delays everything from the broker. */
async function behindSlowRelay(server: ServerProcess, thingId: string) {
  const { bundle, path } = await server.register(thingId);
  const port = Number(new URL(bundle.broker.url).port);
  const relay = createServer((device: Socket) => {
    const broker = connect(port, '127.0.0.1');
    device.pipe(broker).on('data', (bytes) => setTimeout(() => device.write(bytes), DELAY_MS).unref());
    broker.on('error', () => device.destroy()).on('close', () => device.destroy());
    device.on('error', () => broker.destroy()).on('close', () => broker.destroy());
  });
  await once(relay.listen(0, '127.0.0.1').unref(), 'listening');
  const url = `mqtt://127.0.0.1:${(relay.address() as AddressInfo).port}`;
  writeFileSync(path, JSON.stringify({ ...bundle, broker: { ...bundle.broker, url } }));
  return path;
}

describe.concurrent('behind a broker that is slow to answer', { timeout: LIMIT_MS }, () => {
  let server: ServerProcess;
  beforeAll(async () => {
    server = await startServerProcess();
  });
  afterAll(() => server.stop());

  const temperatureOf = async (thingId: string) => {
    const path = `/api/2/things/${thingId}/features/climate/properties/temperature`;
    while ((await server.admin.get(path)).status !== 200) await sleep(1000);
    return (await server.admin.get(path)).body;
  };

  test.runIf(needsCompiler())('the C firmware stores a reading', async () => {
    const firmware = runFirmware([await behindSlowRelay(server, 'slow:c')]);
    expect(await temperatureOf('slow:c')).toBeTypeOf('number');
    await firmware.stop();
  });

  test('the Node client stores a reading', async () => {
    const device = await connectDevice(await behindSlowRelay(server, 'slow:node'));
    device.sample({ climate: { temperature: 4 } });
    expect(await temperatureOf('slow:node')).toBe(4);
    await device.close();
  });
});
