// The ESP32 port's own decisions, compiled for this computer against the stand-ins of firmware/test/esp32.
import { execFileSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { temporaryFolder } from '../support/processes.ts';
import { needs } from '../support/tools.ts';
import { FIRMWARE, needsCompiler, needsMbedTls } from './support.ts';

const read = (path: string) => readFileSync(join(FIRMWARE, path), 'utf8');
const SOURCES = ['app', 'lib/twinseal/src'].flatMap((folder) =>
  readdirSync(join(FIRMWARE, folder), { recursive: true }).map((name) => `${folder}/${name}`),
);
const sourcesOf = (pattern: RegExp) => SOURCES.filter((path) => pattern.test(path));
const output = (program: string, args: string[] = []) =>
  execFileSync(program, args, { cwd: FIRMWARE, encoding: 'utf8' }).trim();

/** An option of platformio.ini as one environment sees it. */
function optionOf(environment: string, name: string) {
  const sections = read('platformio.ini').split(/^\[/m);
  const inSection = (title: string) =>
    new RegExp(`^${name} = (.*)`, 'm').exec(sections.find((text) => text.startsWith(`${title}]`)) ?? '')?.[1];
  return inSection(`env:${environment}`) ?? inSection('env') ?? '';
}

describe.runIf(needsCompiler() && needs('c++') && process.platform === 'linux')(
  'the ESP32 port',
  async () => {
    let folder: string;
    let flags: string[];

    beforeAll(() => {
      folder = temporaryFolder();
      flags = ['-DESP_PLATFORM', '-Ilib/twinseal/include', '-Itest/esp32', `-I${folder}`];
      const text = sourcesOf(/esp32[/_]/)
        .map(read)
        .join('');
      for (const [, header] of text.matchAll(
        /<((?:esp_|bootloader_|nvs|sdkconfig|Arduino|driver\/|freertos\/|soc\/).*)>/g,
      )) {
        mkdirSync(dirname(join(folder, header)), { recursive: true });
        writeFileSync(join(folder, header), '#include "idf.h"\n');
      }
    });

    /** What a test does not reach needs neither a declaration nor a definition. */
    function run(sources: string[], defines: string[] = []) {
      const objects = sources.map((source, index) => {
        const object = join(folder, `${index}.o`);
        const dialect = source.endsWith('.c') ? ['-std=gnu99', '-Wno-implicit-function-declaration'] : [];
        output('cc', [...flags, ...defines, ...dialect, '-w', '-c', source, '-o', object]);
        return object;
      });
      const program = join(folder, 'program');
      output('c++', [...objects, '-static', '-Wl,--unresolved-symbols=ignore-all', '-o', program]);
      return output(program);
    }

    test.each([
      ['erases an NVS that it cannot open only when provisioned anew', 'storage'],
      ['says why a network in range was not joined', 'wifi'],
      ['closes MQTT before deep sleep', 'sleep'],
    ])('%s', (_, name) => {
      expect(run([`test/esp32/${name}.c`])).toBe('');
    });

    test.each([
      ['esp32', '2'],
      ['esp32s3', '2 48:202020 38:202020'],
      ['esp32c3', '3 8:202020'],
    ])('lights the LED of the %s kit', (environment, lit) => {
      expect(run(['test/esp32/led.c'], optionOf(environment, 'build_flags').match(/-D\S+/g) ?? [])).toBe(lit);
    });

    test.each([
      ['CONFIG_IDF_TARGET_ESP32C3', 'idf'],
      ['CONFIG_IDF_TARGET_ESP32S3 ARDUINO ARDUINO_USB_CDC_ON_BOOT=0', 'idf'],
      ['CONFIG_IDF_TARGET_ESP32S3 ARDUINO ARDUINO_USB_CDC_ON_BOOT=1', 'arduino'],
      ['CONFIG_IDF_TARGET_ESP32C3 ARDUINO ARDUINO_USB_CDC_ON_BOOT=1', 'arduino'],
    ])('has a USB console with %s', (defines, driver) => {
      const sources = ['test/esp32/usb.cpp', ...sourcesOf(/esp32\/usb/)];
      const defined = defines.split(' ').map((define) => `-D${define}`);
      expect(run(sources, defined)).toBe(`${driver}-start ${driver}-read ${driver}-write`);
    });

    test.runIf(await needsMbedTls())("includes mbedTLS under ESP-IDF's configuration", () => {
      const users = sourcesOf(/\.c$/).filter((path) => read(path).includes('<mbedtls/'));
      expect(users).not.toEqual([]);
      for (const source of users) {
        const headers = output('cc', [...flags, '-M', '-MG', source]);
        expect(/mbedtls\/\w*config\.h/.exec(headers)?.[0], source).toBe('mbedtls/esp_config.h');
      }
    });
  },
);

describe('the flash layout', () => {
  const LAYOUT = 'partitions-4mb.csv';
  const rows = [...read(LAYOUT).matchAll(/^(\w+), *(\w+), *(\w+), *(\w+), *(\w+)/gm)].map(
    ([, name, , subtype, offset, size]) => ({ name, subtype, offset: Number(offset), size: Number(size) }),
  );

  test('is the same in every environment', () => {
    const environments = [...read('platformio.ini').matchAll(/^\[env:(.*)\]/gm)].map(([, name]) => name);
    expect(environments.map((name) => optionOf(name, 'board_build.partitions'))).toEqual(
      Array(4).fill(LAYOUT),
    );
    expect(read('sdkconfig.defaults')).toContain(`CONFIG_PARTITION_TABLE_CUSTOM_FILENAME="${LAYOUT}"`);
  });

  test("keeps NVS where the released firmware's keys are, and fills 4 MB without a gap", () => {
    expect(rows[0]).toEqual({ name: 'nvs', subtype: 'nvs', offset: 0x9000, size: 0x5000 });
    expect(rows.map(({ offset, size }) => offset + size)).toEqual([
      ...rows.slice(1).map(({ offset }) => offset),
      4 * 2 ** 20,
    ]);
  });

  test('has two aligned slots of 1.5 MB, and a partition for readings', () => {
    const slots = rows.filter(({ subtype }) => subtype.startsWith('ota_'));
    expect(slots.map(({ offset, size }) => [offset % 0x10000, size])).toEqual(
      Array(2).fill([0, 1.5 * 2 ** 20]),
    );
    expect(rows.map(({ name }) => name)).toContain('readings');
  });
});
