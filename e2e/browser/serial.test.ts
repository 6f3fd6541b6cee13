import { randomBytes } from 'node:crypto';
import { constants, openSync, readFileSync, writeFileSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { ReadStream } from 'node:tty';
import { readReleaseKey } from '@twinseal/envelope';
import type { Page } from 'playwright-core';
import { describe, expect, onTestFinished, test } from 'vitest';
import { needsMbedTls, startBlankBoard, untilSaid } from '../firmware/support.ts';
import { needsBrowser } from '../support/browser.ts';
import { ROOT, run, temporaryFolder, until } from '../support/processes.ts';
import { ADMIN_PASSWORD, type ServerProcess, twinseal } from '../support/server.ts';
import { needs } from '../support/tools.ts';
import { addChip, type Chip } from './chip.ts';
import {
  button,
  downloadOf,
  expectAccessible,
  fillIn,
  PHONE,
  panel,
  sees,
  setUpDashboard,
  submitDialog,
} from './dashboard.ts';

/**
 * Chromium lists no pseudo-terminal, so the page gets a port whose two streams lead to one. As on a kit,
 * a reset with DTR raised starts the chip's loader in place of the firmware.
 */
async function plugIn(page: Page, path: string): Promise<Chip> {
  const terminal = openSync(path, constants.O_RDWR | constants.O_NOCTTY);
  const fromBoard = new ReadStream(terminal).on('error', () => undefined);
  onTestFinished(() => void fromBoard.destroy());
  const chip = await addChip(page);
  await page.exposeFunction('toBoard', (bytes: number[]) => writeSync(terminal, Buffer.from(bytes)));
  await page.evaluate(`navigator.serial.requestPort = async () => ({
    lines: {},
    getInfo: () => ({}),
    async open({ baudRate }) {
      globalThis.portState = 'open at ' + baudRate;
      this.readable = new ReadableStream({
        start: (queue) => { globalThis.toPage = (bytes) => queue.enqueue(Uint8Array.from(bytes)); },
        cancel: () => { globalThis.toPage = undefined; },
      });
      this.writable = new WritableStream({
        write: (bytes) => this.isInLoader ? globalThis.toPage?.(toLoader(bytes)) : toBoard([...bytes]),
      });
    },
    async setSignals(lines) {
      const wasInReset = this.lines.requestToSend;
      Object.assign(this.lines, lines);
      if (wasInReset && !this.lines.requestToSend) this.isInLoader = this.lines.dataTerminalReady;
    },
    async close() {
      if (this.readable.locked || this.writable.locked) throw new TypeError('A stream is locked');
      globalThis.portState += ', then closed';
    },
  }); 0`);
  fromBoard.on('data', (bytes) =>
    page.evaluate(`globalThis.toPage?.([${[...bytes]}])`).catch(() => undefined),
  );
  return chip;
}

/** A published release whose image names the chip `chipId`. */
async function publish(server: ServerProcess, board: string, chipId: number) {
  const folder = temporaryFolder();
  const files = {
    firmware: randomBytes(40_000).fill(chipId, 12, 13),
    bootloader: randomBytes(2000),
    // Two entries: the choice of slot at 0xe000, and the first slot at 0x10000.
    partitions: Buffer.from(
      ['aa50010000e0000000200000', 'aa5000100000010000001800'].map((entry) => entry.padEnd(64, '0')).join(''),
      'hex',
    ),
  };
  for (const [name, bytes] of Object.entries(files)) writeFileSync(join(folder, `${name}.bin`), bytes);
  const key = join(folder, 'key');
  for (const args of [
    ['keygen', key],
    ['publish', join(folder, 'firmware.bin'), '--key', key, '--board', board, '--release', '1.0'],
  ]) {
    const command = twinseal(['firmware', ...args], {
      TWINSEAL_URL: server.url,
      TWINSEAL_PASSWORD: ADMIN_PASSWORD,
    });
    expect(await command.exited, command.stderr).toBe(0);
  }
  return {
    ...files,
    releaseKey: Buffer.from(readReleaseKey(readFileSync(`${key}.pub`, 'utf8'))).toString('hex'),
  };
}

describe.runIf(needsBrowser() && needs('cc'))('Web Serial', async () => {
  const dashboard = setUpDashboard();
  const wifi = { 'Wi-Fi network': 'Café 2.4', 'Wi-Fi password': 'a wifi secret' };

  test('provisions the C firmware through a pseudo-terminal', async () => {
    const board = run('sh', [join(ROOT, 'firmware/run-host.sh'), '--serial', temporaryFolder()]);
    const [, path] = await until(
      'the serial port',
      () => /Serial port: (\S+)/.exec(board.stdout + board.stderr),
      120_000,
    );
    await dashboard.server.register('bench:board');
    const page = await dashboard.open('/devices/bench:board/connect');
    const sent: string[] = [];
    page.on('request', (request) => sent.push(request.url() + request.postData()));
    await plugIn(page, path);

    const dialog = await submitDialog(button(page, 'Set up over USB'), wifi);
    await sees(dialog, 'The board is set up');
    await button(dialog, 'Done').click();
    await sees(page, 'The first message has arrived');
    expect(await page.evaluate('portState')).toBe('open at 115200, then closed');
    expect(sent.join()).not.toContain('secret');
  });

  test.runIf(await needsMbedTls())(
    'writes a release to a blank board and labels it; a phone does the rest',
    async () => {
      const [release, board] = await Promise.all([
        publish(dashboard.server, 'esp32c3', 5),
        startBlankBoard(),
        publish(dashboard.server, 'esp32s3', 9),
      ]);
      const page = await dashboard.open('/register/label');
      const chip = await plugIn(page, board.port);
      await fillIn(page, { Firmware: '1.0 for esp32s3' });
      await button(page, 'Choose the port').click();
      await sees(page, 'This board has an ESP32-C3, and the release is for esp32s3');
      expect(await chip.written()).toEqual([]);

      await fillIn(page, { Firmware: '1.0 for esp32c3' });
      await button(page, 'Choose the port').click();
      await sees(page, 'ready to be claimed');
      expect(await chip.written()).toEqual([
        [0, release.bootloader],
        [0x8000, release.partitions],
        [0xe000, Buffer.alloc(0x2000, 0xff)],
        [0x10000, release.firmware],
      ]);
      expect(readFileSync(join(board.folder, 'network'), 'utf8')).toContain(
        `release-key\0${release.releaseKey}\0`,
      );
      await sees(panel(page, 'Waiting to be claimed'), /Twinseal-\w{6}/);
      await expectAccessible(page);
      const [code] = /\w{4}-\w{4}-\w{4}/.exec(
        readFileSync(await downloadOf(page, () => button(page, 'Save it').click()), 'utf8'),
      );

      const phone = await dashboard.open(`/claim#${code}`, null, PHONE);
      dashboard.allowError(/status of 401/);
      await fillIn(phone, { User: 'admin', Password: ADMIN_PASSWORD });
      await phone.keyboard.press('Enter');
      await fillIn(phone, { 'Thing ID': 'site:pump' });
      await expectAccessible(phone);
      await button(phone, 'Claim').click();
      await phone.waitForURL(/devices\/site/);

      const [portal] = /http:\S+/.exec(board.firmware.stdout);
      dashboard.allowError(new RegExp(`^Asked ${portal}`));
      const setUp = await phone.context().newPage();
      await setUp.goto(portal);
      await expectAccessible(setUp);
      await fillIn(setUp, { 'Code on': code.toLowerCase(), ...wifi });
      await button(setUp, 'Join').click();
      await sees(setUp, 'is joining your network');
      await untilSaid(board.firmware, 'stored the first reading');
      await phone.getByRole('meter', { name: 'Temperature' }).waitFor();
    },
  );

  test('a port that is busy gets a plain message', async () => {
    await dashboard.server.register('bench:busy');
    const page = await dashboard.open('/devices/bench:busy/connect');
    await page.evaluate(
      `navigator.serial.requestPort = async () => ({ open: () => Promise.reject(new Error()) }); 0`,
    );
    await sees(await submitDialog(button(page, 'Set up over USB'), wifi), 'Close any serial monitor');
  });
});
