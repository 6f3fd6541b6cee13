import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { cores, missingTools } from '../../apps/twin-server/src/tools/lab/emulation/cores.ts';
import { ALGORITHMS } from '../../apps/twin-server/src/tools/lab/model/algorithms.ts';
import { HostBuilder } from '../../apps/twin-server/src/tools/lab/targets/host-builder.ts';
import { needsMbedTls } from '../firmware/support.ts';
import { run, temporaryFolder, until } from '../support/processes.ts';
import { type Environment, twinseal } from '../support/server.ts';
import { needs, requires } from '../support/tools.ts';

async function lab(args: string, environment: Environment = {}) {
  const command = twinseal(['lab', ...args.split(' ')], { MBEDTLS_SOURCE: undefined, ...environment });
  return { code: await command.exited, stdout: command.stdout, stderr: command.stderr };
}

async function reportOf(args: string) {
  const { code, stdout, stderr } = await lab(`--json ${args}`);
  expect(code, stderr + stdout).toBe(0);
  return JSON.parse(stdout);
}

const TIMED = {
  mean: expect.any(Number),
  standardError: expect.any(Number),
  interval95: [expect.any(Number), expect.any(Number)],
};

/** Puts a program behind a pseudo-terminal, as a board is behind its serial port. */
const ON_TERMINAL = `import os, pty, sys, tty
board, port = pty.openpty()
tty.setraw(port)
print(os.ttyname(port), flush=True)
os.set_inheritable(port, True)
os.dup2(board, 0), os.dup2(board, 1)
os.execv(sys.argv[1], sys.argv[1:])`;

describe.runIf(await needsMbedTls())('twinseal lab on this computer', () => {
  test('every algorithm gives its published answers, and is timed alone and through a broker', async () => {
    const { results, roundTrips, longRuns } = await reportOf('--sizes 10,500 --samples 3 --long-run 1');
    expect(results.map(({ algorithm }) => algorithm)).toEqual(ALGORITHMS.map(({ id }) => id));
    for (const result of results) {
      expect(result.messages, result.algorithm).toMatchObject(
        [10, 500].map((size) => ({ size, seal: TIMED })),
      );
    }
    const ascon = results.find(({ algorithm }) => algorithm === 'ascon-128');
    expect(ascon).toMatchObject({ setUp: TIMED, messages: [{ open: TIMED }, { comparison: { welch: {} } }] });
    expect(Math.min(ascon.flash, ascon.staticRam, ascon.stack)).toBeGreaterThan(15);
    expect(roundTrips).toHaveLength(12 * 2);
    expect(longRuns.map(({ algorithm, cpuPercent }) => [algorithm, cpuPercent.length])).toEqual([
      ['ascon-aead128', 60],
      ['aes-128-gcm', 60],
    ]);
  });

  test.runIf(needs('python3'))("a board's serial output is read, here from the same harness", async () => {
    const algorithms = ALGORITHMS.filter(({ id }) => id === 'ascon-aead128');
    const board = run('python3', [
      '-c',
      ON_TERMINAL,
      await new HostBuilder(temporaryFolder()).program(algorithms),
    ]);
    const port = await until('the port', () => board.stdout.trim());
    const { targets, results } = await reportOf(
      `--board ${port} --algorithms ascon-aead128 --sizes 24 --samples 3`,
    );
    expect(targets).toMatchObject([{ id: 'board', unit: 'cycles', emulated: false }]);
    expect(results).toMatchObject([{ messages: [{ size: 24, seal: TIMED, open: TIMED }] }]);
  });
});

describe.each([
  ['esp32', 'gift-cofb'],
  ['esp32c3', 'romulus-n'],
  ['cortexM0', 'tinyjambu-128'],
  ['atmega328p', 'speck-128-192'],
] as const)('twinseal lab on an emulated %s', (id, algorithm) => {
  const { name, packages, counts } = cores[id];
  test.runIf(requires(!missingTools(cores[id]), `A tool for the ${name}`, `sudo apt install ${packages}`))(
    `counts ${counts} of ${algorithm}, and says why AES is left out`,
    async () => {
      const report = await reportOf(`--targets ${id} --algorithms ${algorithm},aes-128-gcm --sizes 16,160`);
      const [aes, { messages, flash, stack }] = report.results;
      expect(report.targets).toMatchObject([{ unit: counts, emulated: true }]);
      expect(aes.skipped).toContain('mbedTLS');
      expect(messages[1].seal.mean).toBeGreaterThan(2 * messages[0].seal.mean);
      expect(Math.min(flash, stack)).toBeGreaterThan(50);
    },
  );
});

test('a missing compiler skips its target, with the command that installs it', async () => {
  const { code, stdout } = await lab('--targets host,cortexM4', { PATH: temporaryFolder() });
  expect(code).toBe(1);
  expect(stdout).toContain('sudo apt install build-essential');
  expect(stdout).toMatch(/Cortex-M4: skipped.*sudo apt install .*gcc-arm-none-eabi/);
});

test("a power meter's log gives estimates, as text and as CSV", async () => {
  const log = join(temporaryFolder(), 'meter.csv');
  writeFileSync(log, 'Time;Current (mA);Voltage (V)\n0;40,5;3,3\n1;59,5;3,3\n');
  expect((await lab(`--recorded --power-csv ${log}`)).stdout).toContain(
    'Estimates assume 3.3 V, 50 mA awake',
  );
  const { stdout } = await lab(`--recorded --csv --power-csv ${log}`);
  expect(stdout).toMatch(/^esp32,ascon-aead128,true,NIST SP 800-232,estimatedEnergy,16,,nWh,\d/m);
});

test.each([
  ['--sizes 0', 'from 1 to 4096'],
  ['--targets z80', 'Expected all, or some of host'],
  ['--algorithms rot13', 'no algorithm "rot13"'],
  ['--volts 3.3', 'also needs --milliamps'],
  ['--volts 3.3 --power-csv nowhere.csv', 'nowhere.csv'],
  ['--targets esp32 --mbedtls nowhere', 'is not the source of mbedTLS'],
  ['--board /nowhere/tty', 'no serial port'],
])('%s is refused with its cause', async (args, cause) => {
  const { code, stderr } = await lab(args);
  expect([code === 0, stderr]).toEqual([false, expect.stringContaining(cause)]);
  expect(stderr).not.toContain('    at ');
});
