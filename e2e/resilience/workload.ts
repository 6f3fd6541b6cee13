import { setTimeout as sleep } from 'node:timers/promises';
import { connectDevice } from '@twinseal/device';
import { expect } from 'vitest';
import { until } from '../support/processes.ts';
import type { ServerProcess } from '../support/server.ts';

/**
 * Devices, HTTP writers and a commander that count upward whatever befalls the servers, so that
 * anything lost or doubled shows in the end. `serving` lists the servers that may be asked.
 */
export async function startWorkload(
  serving: () => ServerProcess[],
  deviceCount: number,
  brokerUrls: string[] = [],
) {
  let turn = 0;
  const anyServer = () => serving()[turn++ % serving().length];
  const attempt = (request: Promise<{ status: number }>) =>
    request.then(({ status }) => status < 300).catch(() => false);
  let running = true;
  const loops: Promise<void>[] = [];
  function loop(pauseMs: number, step: (count: number) => Promise<unknown>) {
    const repeat = async () => {
      for (let count = 0; running; await sleep(pauseMs)) await step(count++);
    };
    loops.push(repeat());
  }

  const commandsRun: number[] = [];
  const sensors = [];
  for (let index = 0; index < deviceCount; index++) {
    const { bundle } = await anyServer().register(`load:sensor${index}`);
    bundle.broker.url = brokerUrls[index % brokerUrls.length] ?? bundle.broker.url;
    const device = await connectDevice(bundle, {
      onCommand: ({ payload }) => void commandsRun.push(payload),
    });
    sensors.push({ device, reported: 0 });
  }
  for (const sensor of sensors) {
    loop(10, async (count) => {
      await sensor.device.report({ meter: { count } });
      sensor.reported++;
    });
  }

  const confirmedWrites: number[] = [];
  const failedWrites: number[] = [];
  await anyServer().admin.put('/api/2/things/load:panel', { features: { meter: { properties: {} } } });
  for (const writer of [0, 1, 2]) {
    loop(5, async (count) => {
      const value = count * 3 + writer;
      const path = '/api/2/things/load:panel/features/meter/properties/count';
      const isConfirmed = await attempt(anyServer().admin.put(path, value));
      (isConfirmed ? confirmedWrites : failedWrites).push(value);
    });
  }

  const confirmedCommands: number[] = [];
  loop(20, async (count) => {
    const path = `/api/2/things/load:sensor${count % deviceCount}/inbox/messages/step?timeout=1`;
    if (await attempt(anyServer().admin.post(path, count))) confirmedCommands.push(count);
  });

  async function stored(server: ServerProcess, thingId: string): Promise<number[]> {
    const { text } = await server.admin.get(`/api/fleet/history/${thingId}/meter/count?format=csv`);
    return Array.from(text.matchAll(/Z,(\d+)/g), ([, count]) => Number(count)).sort((a, b) => a - b);
  }

  return {
    confirmedWrites,
    failedWrites,
    /** Resolves once every device has had a new reading acknowledged, and a new write and command went through. */
    async progress() {
      const [writes, commands] = [confirmedWrites.length, confirmedCommands.length];
      const goals = sensors.map(({ reported }) => reported + 1);
      await until('every device', () =>
        sensors.every(({ device, reported }, i) => reported - device.held > goals[i]),
      );
      await until(
        'a write and a command',
        () => confirmedWrites.length > writes && confirmedCommands.length > commands,
      );
    },
    async finishAndVerify() {
      running = false;
      await Promise.all(loops);
      await Promise.all(sensors.map(({ device }) => device.flush().then(() => device.close())));
      for (const server of serving()) {
        for (const { device, reported } of sensors) {
          expect(await stored(server, device.thingId)).toEqual([...Array(reported).keys()]);
          const { body } = await server.admin.get(
            `/api/2/things/${device.thingId}?fields=_revision,features`,
          );
          expect(body).toEqual({
            _revision: reported + 1,
            features: { meter: { properties: { count: reported - 1 } } },
          });
        }
        const writes = await stored(server, 'load:panel');
        const distinct = new Set(writes);
        expect(distinct.size).toBe(writes.length);
        expect(confirmedWrites.filter((value) => !distinct.has(value))).toEqual([]);
        expect((await server.admin.get('/api/fleet/events?loud=true')).body.items).toEqual([]);
      }
      expect(new Set(commandsRun).size).toBe(commandsRun.length);
      expect(commandsRun).toEqual(expect.arrayContaining(confirmedCommands));
      const readings = sensors.reduce((sum, { reported }) => sum + reported, 0);
      return { readings, writes: confirmedWrites.length, commands: commandsRun.length };
    },
  };
}
