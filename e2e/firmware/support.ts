import { execFile } from 'node:child_process';
import { join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { ROOT, type Running, run, temporaryFolder, until } from '../support/processes.ts';
import type { Environment, ServerProcess } from '../support/server.ts';
import { needs, requires } from '../support/tools.ts';

export const FIRMWARE = join(ROOT, 'firmware');

/** Each test gives it the address of a broker of its own. */
export const EXAMPLE_BUNDLE = {
  format: 'twinseal-bundle',
  version: 1,
  thingId: 'a:b',
  handle: 'a0a1a2a3a4a5a6a7',
  suite: 'ascon-aead128',
  keyVersion: 1,
  key: '000102030405060708090a0b0c0d0e0f',
  broker: { topicPrefix: 'twinseal' },
} as const;

export const needsCompiler = (): boolean => needs('cc') && needs('make');

/** Builds a goal of firmware/Makefile, and gives the program's path. */
export async function build(goal: string, ...settings: string[]): Promise<string> {
  const args = ['-s', '--no-print-directory', '-C', FIRMWARE, goal, ...settings];
  const { stdout } = await promisify(execFile)('make', args);
  return resolve(FIRMWARE, stdout.trim());
}

export async function needsMbedTls(): Promise<boolean> {
  if (!needsCompiler()) return false;
  return requires(
    (await build('host')).endsWith('/mbedtls/host'),
    'mbedTLS',
    'sudo apt install libmbedtls-dev',
  );
}

/** What `pnpm firmware:host` runs. */
export function runFirmware(args: string[], environment: Environment = {}): Running {
  return run('sh', [join(FIRMWARE, 'run-host.sh'), ...args], { env: { ...process.env, ...environment } });
}

export async function untilSaid(firmware: Running, text: string, times = 1): Promise<void> {
  await until(`"${text}" from the firmware`, () => {
    if (firmware.stdout.split(text).length > times) return true;
    if (firmware.child.exitCode !== null) throw new Error(`It ended:\n${firmware.stdout}${firmware.stderr}`);
    return false;
  });
}

/** Registers a device and runs the firmware until its first reading is stored. */
export async function startDevice(server: ServerProcess, thingId: string, more: object = {}) {
  const { bundle, path } = await server.register(thingId, more);
  const firmware = runFirmware([path]);
  await untilSaid(firmware, 'stored the first reading');
  return { bundle, path, firmware };
}

export async function getJson(server: ServerProcess, path: string) {
  return JSON.parse((await server.admin.get(path)).text);
}

/** The host build as a blank board, with its flash in `folder`. */
export async function startBlankBoard(folder = join(temporaryFolder(), 'flash')) {
  const firmware = runFirmware(['--serial', folder]);
  await untilSaid(firmware, 'Serial port: ');
  return { firmware, folder, port: /Serial port: (\S+)/.exec(firmware.stdout)?.[1] ?? '' };
}
