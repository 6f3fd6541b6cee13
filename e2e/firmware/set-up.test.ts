// Labels, claims and the page for phones, with the host build as the board.
import { randomBytes } from 'node:crypto';
import { Resolver } from 'node:dns/promises';
import { readFileSync, statSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import mqtt from 'mqtt';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { BROKERS, type Site, startDevice, startSite } from '../link/support.ts';
import { type Running, temporaryFolder, until } from '../support/processes.ts';
import { needsMbedTls, startBlankBoard, untilSaid } from './support.ts';

const CODE = /\w{4}-\w{4}-\w{4}/;

async function plugIn(folder?: string) {
  const board = await startBlankBoard(folder);
  onTestFinished(async () => void (await board.firmware.stop()));
  return board;
}

/** The set-up page that the firmware opens for the `nth` time. */
async function setUpPage(firmware: Running, nth = 1) {
  await untilSaid(firmware, '(DNS on port', nth);
  const [, url, dnsPort] = [...firmware.stdout.matchAll(/(http:\S+) \(DNS on port (\d+)/g)][nth - 1];
  const post = (form: Record<string, string>) =>
    fetch(url, { method: 'POST', body: new URLSearchParams(form) });
  return { url, dnsPort, post };
}

describe.runIf(await needsMbedTls()).each(BROKERS)('set-up by label, on a broker that is %s', (broker) => {
  let site: Site;
  beforeAll(async () => {
    site = await startSite(broker);
  });
  afterAll(() => site.stop());

  const allEvents = async () => (await site.admin.get('/api/fleet/events')).body.items;
  async function labelled(...args: string[]) {
    const file = join(temporaryFolder(), 'label.svg');
    const made = JSON.parse(await site.cli('label', 'new', file, '--json', ...args));
    expect(readFileSync(file, 'utf8')).toContain(made.code);
    return made;
  }

  test('a board gets its Wi-Fi from a phone, waits without an event, and reports once claimed', async () => {
    const { firmware, port, folder } = await plugIn();
    const { code } = await labelled('--port', port, '--no-upload');
    const page = await setUpPage(firmware);
    expect(firmware.stdout).not.toContain('Connected to');

    // As a phone does: it looks a name up, opens connections that it never uses, and asks for any path.
    const resolver = new Resolver();
    resolver.setServers([`127.0.0.1:${page.dnsPort}`]);
    expect(await resolver.resolve4('portal.test')).toEqual(['127.0.0.1']);
    const idle = Array.from({ length: 5 }, () => connect(Number(new URL(page.url).port), '127.0.0.1'));
    for (const socket of idle) socket.on('error', () => undefined).unref();
    expect(await (await fetch(`${page.url}generate_204`)).text()).toContain('Code on its label');

    const wifi = { ssid: 'Café 2.4', passphrase: 'p&ss= wörd' };
    expect((await page.post({ ...wifi, code: 'AAAA-AAAA-AAAA' })).status).toBe(403);
    expect((await page.post({ ...wifi, code })).status).toBe(200);
    await untilSaid(firmware, 'Provisioned.', 2);
    await untilSaid(firmware, 'Connected to');
    expect(readFileSync(join(folder, 'network'), 'utf8')).toContain(
      'ssid\0Café 2.4\0passphrase\0p&ss= wörd\0',
    );

    await site.cli('label', 'claim', code, 'test:claimed');
    await untilSaid(firmware, 'stored the first reading');
    expect(await site.thing('test:claimed').features()).toHaveProperty('climate');
    expect(await allEvents()).toEqual([]);
    expect(firmware.stdout).not.toContain(code);
  });

  test.runIf(broker === 'embedded')("a bundle's board opens the page again only for its button", async () => {
    const thing = await site.register('moved');
    const first = await plugIn();
    const file = join(temporaryFolder(), 'label.svg');
    await site.cli('flash', thing.file, '--port', first.port, '--no-upload', '--label', file);
    const [code] = CODE.exec(readFileSync(file, 'utf8'));
    await (await setUpPage(first.firmware)).post({ code, ssid: 'Old', passphrase: 'the old one' });
    await untilSaid(first.firmware, 'stored the first reading');
    await first.firmware.stop();

    const { firmware, folder } = await plugIn(first.folder);
    await untilSaid(firmware, 'stored the first reading');
    expect(firmware.stdout).not.toContain('Set-up page');
    firmware.child.kill('SIGUSR1');
    await (await setUpPage(firmware)).post({ code, ssid: 'New' });
    await untilSaid(firmware, 'Sealed session open', 2);
    expect(readFileSync(join(folder, 'network'), 'utf8')).toMatch(/^(?!.*(Old|passphrase)).*ssid\0New\0/s);
  });

  test.runIf(broker === 'embedded')('a computer makes its own key for the Node device', async () => {
    const keyFile = join(temporaryFolder(), 'key.json');
    const { code, handle } = await labelled('--key-file', keyFile);
    expect(statSync(keyFile).mode & 0o077).toBe(0);
    expect(await site.cli('label', 'list')).toContain(handle);
    await site.cli('label', 'claim', code, 'test:computer');
    const device = await startDevice(keyFile);
    device.report({ tank: { level: 7 } });
    await expect.poll(site.thing('test:computer').features).toEqual({ tank: { properties: { level: 7 } } });
  });

  test.runIf(broker === 'Mosquitto')(
    'a broker that replays, alters and invents frames gains nothing',
    async () => {
      const hostile = await mqtt.connectAsync(site.mosquitto.url, { protocolVersion: 5 });
      onTestFinished(() => hostile.endAsync(true));
      await hostile.subscribeAsync('twinseal/+/+/up', { qos: 0, nl: true });
      const recording: [string, Buffer][] = [];
      hostile.on('message', (topic, frame) => {
        recording.push([topic, frame]);
        const forgeries = [0x12, 0x14, 0x17, 0x18].map((type) =>
          Buffer.concat([Buffer.of(type), randomBytes(87)]),
        );
        for (const payload of [frame, ...forgeries])
          for (const to of [topic, topic.replace(/up$/, 'down')]) hostile.publish(to, payload);
      });

      const { firmware, port, folder } = await plugIn();
      const { code, handle } = await labelled('--port', port, '--no-upload', '--suite', 'aes-128-gcm');
      const identity = readFileSync(join(folder, 'identity'));
      await (await setUpPage(firmware)).post({ code, ssid: 'Site' });
      await until('two hellos', () => recording.length >= 2);
      expect(firmware.stdout).not.toContain('Sealed session open');
      expect(await site.cli('label', 'list')).toContain(handle);

      await site.cli('label', 'claim', code, 'test:besieged');
      await untilSaid(firmware, 'stored the first reading');
      expect(readFileSync(join(folder, 'identity'))).toEqual(identity);
      const key = identity.subarray(14, 30);
      expect(recording.filter(([, frame]) => frame.includes(key) || frame.includes(code))).toEqual([]);
    },
  );
});
