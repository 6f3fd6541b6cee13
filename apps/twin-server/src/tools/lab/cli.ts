import { type Command, InvalidArgumentError, Option } from 'commander';
import type { LabOptions } from './command.ts';
import { DEFAULT_PLAN, LIMITS, TARGET_IDS } from './model/plan.ts';

function whole(least: number, most: number): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text.trim()) && Number(text) >= least && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(`Expected a whole number from ${least} to ${most}.`);
  };
}

function decimal(least: number, most: number): (text: string) => number {
  return (text) => {
    if (text.trim() && Number(text) >= least && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(`Expected a number from ${least} to ${most}.`);
  };
}

const list = (text: string): string[] => [...new Set(text.split(',').map((item) => item.trim()))];

function sizes(text: string): number[] {
  const given = [...new Set(list(text).map(whole(1, LIMITS.size)))].sort((a, b) => a - b);
  if (given.length > LIMITS.sizes) throw new InvalidArgumentError(`Expected at most ${LIMITS.sizes} sizes.`);
  return given;
}

function targets(text: string): string[] {
  const given = text === 'all' ? TARGET_IDS : list(text);
  if (given.every((id) => TARGET_IDS.some((known) => known === id))) return given;
  throw new InvalidArgumentError(`Expected all, or some of ${TARGET_IDS.join(', ')}.`);
}

export function addLabCommands(program: Command): void {
  const measuring = ['targets', 'sizes', 'associatedSize', 'algorithms', 'samples', 'longRun', 'board'];
  program
    .command('lab')
    .description('measure which cipher suits your device')
    .optionsGroup('What to measure:')
    .option('--targets <list>', `all, or some of ${TARGET_IDS.join(', ')} (default: host)`, targets)
    .option('--sizes <list>', 'payload sizes in bytes', sizes, DEFAULT_PLAN.sizes)
    .option(
      '--associated-size <bytes>',
      'size of the associated data',
      whole(0, LIMITS.size),
      DEFAULT_PLAN.associatedSize,
    )
    .option('--algorithms <list>', 'such as ascon-aead128,aes-128-gcm (default: all)', list)
    .option('--samples <count>', 'samples of each timed figure', whole(2, 200), DEFAULT_PLAN.samples)
    .option(
      '--long-run <seconds>',
      'follow CPU and memory for this long with each cipher',
      whole(0, LIMITS.longRunSeconds),
    )
    .addOption(
      new Option('--mbedtls <folder>', 'the source of mbedTLS, for emulated targets').env('MBEDTLS_SOURCE'),
    )
    .option('--board <port>', 'read a real board that runs lab/platformio.ini')
    .addOption(
      new Option('--recorded', "show the project's results, and measure nothing").conflicts(measuring),
    )
    .optionsGroup('Energy estimates:')
    .option('--volts <number>', 'supply voltage', decimal(0.1, LIMITS.volts))
    .option('--milliamps <number>', 'current while awake', decimal(0.001, LIMITS.milliamps))
    .option('--power-csv <file>', "take both from a power meter's log")
    .option('--encoding <name>', 'of that log, such as windows-1251')
    .option('--megahertz <number>', 'clock of the emulated targets', decimal(0.01, 10_000))
    .option('--battery-milliamp-hours <number>', 'capacity (default: 2000)', decimal(0.001, 1e7))
    .option('--interval-seconds <number>', 'time between messages (default: 60)', decimal(0.001, 1e7))
    .option(
      '--awake-milliseconds <number>',
      'other work for each message, such as the radio (default: 0)',
      decimal(0, 1e7),
    )
    .option('--sleep-microamps <number>', 'current while asleep (default: 10)', decimal(0, 1e7))
    .optionsGroup('Output:')
    .option('--against <algorithm>', 'compare the others with this one (default: ascon-aead128)')
    .option('--json', 'print JSON')
    .addOption(new Option('--csv', 'print CSV').conflicts('json'))
    .action(async (options: LabOptions) => {
      const { runLab } = await import('./command.ts');
      await runLab(options);
    });
}
