import { chmodSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { lockBundle } from '@twinseal/device/locked-bundle';
import { beforeAll, describe, expect, test } from 'vitest';
import { freePort, temporaryFolder } from '../support/processes.ts';
import { type Environment, type ServerProcess, startServerProcess, twinseal } from '../support/server.ts';
import { FIRMWARE, getJson, needsCompiler, needsMbedTls, startBlankBoard, untilSaid } from './support.ts';

const WIFI_PASSWORD = 'correct horse é';

async function flash(args: string[], environment: Environment = {}) {
  const command = twinseal(['flash', '--ssid', 'Home "net"', ...args], {
    TWINSEAL_WIFI_PASSWORD: WIFI_PASSWORD,
    HOME: temporaryFolder(),
    PATH: temporaryFolder(),
    ...environment,
  });
  return { code: await command.exited, output: command.stderr + command.stdout };
}

/** A stand-in for PlatformIO, which records how it was called. */
function fakePlatformIo(exitCode: number) {
  const folder = temporaryFolder();
  const script = `#!/bin/sh\nprintf '%s\\n' "$@" "$TWINSEAL_WIFI_PASSWORD" > "$0.call"\nexit ${exitCode}\n`;
  writeFileSync(join(folder, 'pio'), script, { mode: 0o755 });
  return { PATH: folder, call: () => readFileSync(join(folder, 'pio.call'), 'utf8').trim().split('\n') };
}

function saved(content: object) {
  const path = join(temporaryFolder(), 'bundle.json');
  writeFileSync(path, JSON.stringify(content));
  return path;
}

describe.runIf(needsCompiler())('twinseal flash, against the host build on a pseudo-terminal', async () => {
  let server: ServerProcess;
  beforeAll(async () => {
    server = await startServerProcess();
  });

  test('uploads, provisions and sees the first reading; the board then starts alone', async () => {
    const { bundle, path } = await server.register('flash:first');
    const board = await startBlankBoard();
    const { PATH, call } = fakePlatformIo(0);

    const { code, output } = await flash([path, '--port', board.port, '--board', 'esp32c3'], { PATH });
    expect([code, output]).toEqual([0, expect.stringContaining('flash:first is online')]);
    expect(call()).toEqual([
      'run',
      `--project-dir=${FIRMWARE}`,
      '--environment=esp32c3',
      '--target=upload',
      `--upload-port=${board.port}`,
    ]);
    for (const secret of [bundle.key, bundle.broker.password, WIFI_PASSWORD]) {
      expect(output + board.firmware.stdout).not.toContain(secret);
    }
    expect(await getJson(server, '/api/2/things/flash:first/features')).toHaveProperty('climate');
    expect(readFileSync(join(board.folder, 'network'), 'utf8')).toContain(
      `ssid\0Home "net"\0passphrase\0${WIFI_PASSWORD}\0`,
    );

    await board.firmware.stop();
    const { firmware } = await startBlankBoard(board.folder);
    await untilSaid(firmware, 'stored the first reading');
    await firmware.stop();
  });

  test.runIf(await needsMbedTls())('keeps a rotated key when given its protected bundle again', async () => {
    const { bundle } = await server.register('flash:again', { suite: 'aes-128-gcm' });
    const { firmware, port } = await startBlankBoard();
    const args = [saved(await lockBundle(bundle, 'open sesame')), '--port', port, '--no-upload'];
    const environment = { TWINSEAL_BUNDLE_PASSPHRASE: 'open sesame' };
    expect((await flash(args, environment)).code).toBe(0);
    await server.admin.post('/api/fleet/devices/flash:again/rotate');
    await untilSaid(firmware, 'Rotated to key version');
    expect((await flash(args, environment)).code).toBe(0);
    await firmware.stop();
  });

  test('says how far the board got', async () => {
    const { bundle } = await server.register('flash:stuck');
    const { firmware, port } = await startBlankBoard();
    for (const [change, message] of [
      [
        { broker: { ...bundle.broker, url: `mqtt://127.0.0.1:${await freePort()}` } },
        'cannot reach the broker',
      ],
      [{ broker: { ...bundle.broker, password: 'wrong' } }, "refused the board's login"],
      [{ key: '0'.repeat(32) }, 'the server does not answer'],
    ] as const) {
      const result = await flash([
        saved({ ...bundle, ...change }),
        '--port',
        port,
        '--no-upload',
        '--timeout',
        '2',
      ]);
      expect(result).toEqual({ code: 1, output: expect.stringContaining(message) });
    }
    await firmware.stop();
  });

  test('notices a board that is unplugged', async () => {
    const { bundle } = await server.register('flash:gone');
    const { firmware, port } = await startBlankBoard();
    const result = flash([saved({ ...bundle, key: '0'.repeat(32) }), '--port', port, '--no-upload']);
    await untilSaid(firmware, 'Connected to');
    await firmware.stop();
    expect(await result).toEqual({ code: 1, output: expect.stringContaining('unplugged') });
  });

  test('names what is missing before it touches the board', async () => {
    const { path } = await server.register('flash:early');
    const { firmware, port } = await startBlankBoard();
    const { PATH } = fakePlatformIo(1);
    const cases: [string, string[], Environment?][] = [
      ['PlatformIO is not installed', [path, '--port', port]],
      ['PlatformIO failed', [path, '--port', port], { PATH }],
      ['not a key bundle', [saved({}), '--port', port]],
      ['There is no serial port', [path, '--port', join(temporaryFolder(), 'none')], { PATH }],
      ['8 to 63 characters', [path, '--port', port], { PATH, TWINSEAL_WIFI_PASSWORD: 'short' }],
    ];
    const forbidden = saved({});
    chmodSync(forbidden, 0);
    if (process.getuid?.() !== 0) cases.push(['You may not use', [path, '--port', forbidden], { PATH }]);

    for (const [message, args, environment] of cases) {
      expect(await flash(args, environment)).toEqual({ code: 1, output: expect.stringContaining(message) });
    }
    expect(firmware.stdout).not.toContain('Provisioned.');
    await firmware.stop();
  });
});
