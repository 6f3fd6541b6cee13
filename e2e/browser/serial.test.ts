import { constants, openSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { ReadStream } from 'node:tty';
import type { Page } from 'playwright-core';
import { describe, expect, onTestFinished, test } from 'vitest';
import { needsBrowser } from '../support/browser.ts';
import { ROOT, run, temporaryFolder, until } from '../support/processes.ts';
import { needs } from '../support/tools.ts';
import { button, sees, setUpDashboard, submitDialog } from './dashboard.ts';

/** Chromium lists no pseudo-terminal, so the page gets a port whose two streams lead to one. */
async function plugIn(page: Page, path: string): Promise<void> {
  const terminal = openSync(path, constants.O_RDWR | constants.O_NOCTTY);
  const fromBoard = new ReadStream(terminal).on('error', () => undefined);
  onTestFinished(() => void fromBoard.destroy());
  await page.exposeFunction('toBoard', (bytes: number[]) => writeSync(terminal, Buffer.from(bytes)));
  await page.evaluate(`navigator.serial.requestPort = async () => ({
    async open({ baudRate }) {
      globalThis.portState = 'open at ' + baudRate;
      this.readable = new ReadableStream({
        start: (queue) => { globalThis.toPage = (bytes) => queue.enqueue(Uint8Array.from(bytes)); },
        cancel: () => { globalThis.toPage = undefined; },
      });
      this.writable = new WritableStream({ write: (bytes) => toBoard([...bytes]) });
    },
    async close() {
      if (this.readable.locked || this.writable.locked) throw new TypeError('A stream is locked');
      globalThis.portState += ', then closed';
    },
  }); 0`);
  fromBoard.on('data', (bytes) =>
    page.evaluate(`globalThis.toPage?.([${[...bytes]}])`).catch(() => undefined),
  );
}

describe.runIf(needsBrowser() && needs('cc'))('Web Serial', () => {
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

  test('a port that is busy gets a plain message', async () => {
    await dashboard.server.register('bench:busy');
    const page = await dashboard.open('/devices/bench:busy/connect');
    await page.evaluate(
      `navigator.serial.requestPort = async () => ({ open: () => Promise.reject(new Error()) }); 0`,
    );
    await sees(await submitDialog(button(page, 'Set up over USB'), wifi), 'Close any serial monitor');
  });
});
