import type { Device } from '@twinseal/device';
import mqtt from 'mqtt';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { needs } from '../support/tools.ts';
import { type Site, startDevice, startProbe, startSite } from './support.ts';

function listen(device: Device): unknown[] {
  const winds: unknown[] = [];
  device.on('group', ({ state }) => winds.push(state.wind));
  return winds;
}

describe.runIf(needs('mosquitto'))('a weather station and its displays, on Mosquitto', () => {
  let site: Site;
  beforeAll(async () => {
    site = await startSite('Mosquitto');
  });
  afterAll(() => site.stop());

  test('a member that has left reads nothing under the new seed, though the broker hid the news from it', async () => {
    const [station, display, leaver] = [
      await site.register('mast'),
      await site.register('hall'),
      await site.register('leaver'),
    ];
    const members = [station, display, leaver].map(({ thingId }) => thingId);
    const { topic } = JSON.parse(await site.cli('group', 'create', 'gusts', ...members, '--json'));
    const sender = await startDevice(station.bundle);
    const stayer = listen(await startDevice(display.bundle));
    const probe = await startProbe(leaver.bundle);
    const eavesdropper = await mqtt.connectAsync(site.mosquitto!.url);
    onTestFinished(() => eavesdropper.endAsync(true));
    const opened: unknown[] = [];
    eavesdropper.on('message', (_topic, frame) =>
      opened.push(probe.end.groups.open(topic.slice(-16), frame)?.state.wind),
    );
    await eavesdropper.subscribeAsync(topic);
    await expect.poll(() => sender.publishToGroup('gusts', { wind: 1 }) && opened).toContain(1);

    probe.holds.down = true;
    const frames = `${station.fleet}/frames`;
    await site.admin.get(frames);
    await site.cli('group', 'leave', 'gusts', leaver.thingId);
    await expect.poll(async () => (await site.admin.get(frames)).text).toContain('groups-result');
    await expect.poll(() => sender.publishToGroup('gusts', { wind: 2 }) && stayer).toContain(2);

    await expect.poll(() => opened.at(-1)).toBeUndefined();
    expect(probe.end.groups.memberships).toMatchObject([{ name: 'gusts' }]);
    expect(opened).not.toContain(2);
  });

  test('one publication reaches every display, also while the server is down', async () => {
    const things = [
      await site.register('station'),
      await site.register('kitchen'),
      await site.register('porch'),
    ];
    await site.cli('group', 'create', 'weather');
    for (const { thingId } of things) await site.admin.put(`/api/fleet/groups/weather/members/${thingId}`);
    expect(await site.cli('group', 'list')).toMatch(/weather +4 .*test:station test:kitchen test:porch/);
    const station = await startDevice(things[0]!.bundle);
    const displays = [
      listen(await startDevice(things[1]!.bundle)),
      listen(await startDevice(things[2]!.bundle)),
    ];
    await expect
      .poll(
        () => station.publishToGroup('weather', { wind: 3 }) && displays.every((winds) => winds.includes(3)),
      )
      .toBe(true);

    await site.server.stop('SIGKILL');
    expect(station.publishToGroup('weather', { wind: 11 })).toBe(true);
    await expect.poll(() => displays.map((winds) => winds.at(-1))).toEqual([11, 11]);
  });
});
