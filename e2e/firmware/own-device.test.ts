import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { ROOT, temporaryFolder } from '../support/processes.ts';
import { type ServerProcess, startServerProcess } from '../support/server.ts';
import { needs } from '../support/tools.ts';
import { FIRMWARE, getJson, needsCompiler, runFirmware, untilSaid } from './support.ts';

const PAGE = readFileSync(join(ROOT, 'docs/own-device.md'), 'utf8');
const blockOf = (language: string) => new RegExp(`\`\`\`${language}\n(.*?)\`\`\``, 's').exec(PAGE)![1]!;

/** A folder, with a space in its name, that holds these files. */
function folderWith(files: Record<string, string>): string {
  const folder = join(temporaryFolder(), 'my devices');
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
  return folder;
}

test("the page's freezer is the example that is built for boards", () => {
  expect(blockOf('cpp')).toBe(readFileSync(join(FIRMWARE, 'lib/twinseal/examples/freezer/main.cpp'), 'utf8'));
});

describe.runIf(needsCompiler() && needs('c++', 'sudo apt install build-essential'))('--app', () => {
  let server: ServerProcess;
  beforeAll(async () => {
    server = await startServerProcess();
  });
  const features = (thingId: string) => getJson(server, `/api/2/things/${thingId}/features`);
  const link = (thingId: string) => getJson(server, `/api/fleet/devices/${thingId}/link`);
  const events = async (thingId: string) =>
    (await getJson(server, `/api/fleet/events?thingId=${thingId}`)).items;

  test("runs the page's freezer, which follows its setpoint and refuses one out of range", async () => {
    const { path } = await server.register('kitchen:freezer');
    const folder = folderWith({
      'freezer/platformio.ini': blockOf('ini'),
      'freezer/src/main.cpp': blockOf('cpp'),
    });
    const firmware = runFirmware([path, '--app', 'freezer'], { INIT_CWD: folder });
    await untilSaid(firmware, 'stored the first reading');
    const cabinet = async () => (await features('kitchen:freezer')).cabinet.properties;
    const desire = (setpoint: number) =>
      server.admin.put('/api/2/things/kitchen:freezer/features/cabinet/desiredProperties', { setpoint });

    expect((await cabinet()).setpoint).toBe(-18);
    await desire(-24);
    await expect.poll(async () => (await cabinet()).temperature).toBeLessThan(-20);
    await desire(5);
    await expect
      .poll(() => link('kitchen:freezer'))
      .toMatchObject({
        desiredRefusals: [{ feature: 'cabinet', property: 'setpoint', reason: 'out of range' }],
        properties: [{ writable: false }, { property: 'setpoint', writable: true }, { type: 'boolean' }],
      });
    expect((await cabinet()).setpoint).toBe(-24);
    expect([await firmware.stop(), firmware.stderr]).toEqual([0, '']);
  });

  test('a handler that polls the link gets its own status logged, and its bytes arrive', async () => {
    const { path } = await server.register('own:slow');
    const firmware = runFirmware([`--app=${join(import.meta.dirname, 'fixtures/slow-handler.c')}`, path]);
    await untilSaid(firmware, 'Sealed session open');
    const dump = (payload: object) =>
      server.admin.post('/api/2/things/own:slow/inbox/messages/dump?timeout=30', payload);
    expect((await dump({})).status).toBe(400);
    expect(await dump({ ms: 2000 })).toMatchObject({ status: 200, text: expect.stringContaining('APv/') });
    expect(await events('own:slow')).toEqual([]);
    await firmware.stop();
  });

  test('a sleeper of several files keeps its session from one wake to the next', async () => {
    const { path } = await server.register('own:sleeper');
    const folder = folderWith({
      'count.h': 'int count(void);',
      'parts/count.c': '#include "count.h"\nRTC_DATA_ATTR int wakes;\nint count(void) { return ++wakes; }',
      'main.c': `#include "count.h"
        #include <twinseal_esp32.h>
        static const ts_application SLEEPER = {.sleeps = true};
        void setup(void) {
          ts_device *device = ts_esp32_begin(&SLEEPER);
          ts_field field = ts_integer("life", "wakes", count());
          ts_report(device, &field, 1);
          ts_esp32_flush(20000);
          ts_esp32_sleep(100);
        }
        void loop(void) {}`,
    });
    const firmware = runFirmware([path, '--app', folder]);
    await untilSaid(firmware, 'Asleep');
    const { sessionAt } = await link('own:sleeper');
    expect(sessionAt).toBeTypeOf('number');
    await untilSaid(firmware, 'Asleep', 4);
    expect((await features('own:sleeper')).life.properties.wakes).toBeGreaterThanOrEqual(4);
    expect(await link('own:sleeper')).toMatchObject({ sessionAt });
    await firmware.stop();
  });

  test.each([
    ['--app needs a source', []],
    ['Cannot find the application gone.c', ['gone.c']],
    ['not a .c or .cpp file', ['notes.txt']],
    ['under #ifdef ARDUINO', ['board.cpp']],
    ['needs setup() and loop()', ['half.c']],
  ])('says "%s"', async (message, source) => {
    const folder = folderWith({
      'notes.txt': '',
      'board.cpp': '#include <Arduino.h>',
      'half.c': 'int half;',
    });
    const firmware = runFirmware(['bundle.json', '--app', ...source], { INIT_CWD: folder });
    expect(await firmware.exited).toBe(1);
    expect(firmware.stderr).toContain(message);
  });
});
