import { type ConnectOptions, connectDevice, type Declaration, type Device } from '@twinseal/device';
import { connectAsync } from 'mqtt';
import { onTestFinished } from 'vitest';
import type { ServerProcess } from '../support/server.ts';

export const THERMOSTAT: Declaration[] = [
  { feature: 'climate', property: 'temperature', label: 'Temperature', unit: '°C', min: -40, max: 80 },
  { feature: 'climate', property: 'humidity', label: 'Humidity', unit: '%', min: 0, max: 100 },
  { feature: 'config', property: 'interval', label: 'Interval', unit: 's', writable: true },
  { command: 'dim', label: 'Dim', parameters: { level: 'number' } },
];

/** Registers a device and connects the Node client as it, until the test ends. */
export async function startDevice(
  server: ServerProcess,
  thingId: string,
  options: ConnectOptions = {},
  attributes?: object,
): Promise<Device> {
  const { path } = await server.register(thingId, { attributes });
  const device = await connectDevice(path, { declarations: THERMOSTAT, ackEvery: 1, ...options });
  onTestFinished(() => device.close());
  await device.flush();
  return device;
}

/** Registers a device and publishes bytes that are no frame under its login, which raises `malformed`. */
export async function raiseMalformed(server: ServerProcess, thingId: string, times = 1): Promise<void> {
  const { handle, broker } = (await server.register(thingId)).bundle;
  const { username, password, topicPrefix } = broker;
  const client = await connectAsync(server.mqttUrl, { username, password, clientId: `${handle}-000000` });
  for (let sent = 0; sent < times; sent += 1) {
    await client.publishAsync(`${topicPrefix}/${handle.slice(0, 2)}/${handle}/up`, `junk ${sent}`, {
      qos: 1,
    });
  }
  await client.endAsync();
}
