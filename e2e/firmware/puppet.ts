import { execFileSync, type SpawnOptions, spawn } from 'node:child_process';
import { closeSync, openSync, readSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { temporaryFolder } from '../support/processes.ts';
import { build } from './support.ts';

export interface PuppetState {
  readonly runs: number;
  readonly commandId: number;
  readonly applied: number;
  readonly interval: number;
  readonly held: number;
  readonly backlog: number;
  readonly kept: 0 | 1;
  readonly online: 0 | 1;
  readonly maySleep: 0 | 1;
  readonly lostPower: 0 | 1;
  readonly restartsDelivered: number;
  /** It asks to be restarted. */
  readonly restarts: 0 | 1;
  readonly goodSlot: 0 | 1;
  /** The CRC-32 of the image that runs on trial, or 0. */
  readonly onTrial: number;
  readonly key: string;
  readonly olderVersion: number;
  readonly frames: string[];
}

export type Puppet = Awaited<ReturnType<typeof startPuppet>>;

/** Runs firmware/test/tools/puppet.c. Named pipes make its calls synchronous, as virtual time needs. */
export async function startPuppet() {
  return drive(await build('puppet'));
}

/** Runs any program that speaks as that one does. */
export function drive(program: string, args: string[] = [], options: SpawnOptions = {}) {
  const folder = temporaryFolder();
  const pipes = [join(folder, 'requests'), join(folder, 'answers')] as const;
  execFileSync('mkfifo', pipes);
  spawn(program, [...args, ...pipes], { ...options, stdio: ['ignore', 'inherit', 'inherit'] });
  const [requests, answers] = [openSync(pipes[0], 'w'), openSync(pipes[1], 'r')];
  const buffer = Buffer.alloc(65_536);
  return {
    call(clock: number, verb: string, argument: string | number = 0): PuppetState {
      writeSync(requests, `${clock >>> 0} ${verb} ${argument}\n`);
      let answer = '';
      while (!answer.endsWith('\n')) {
        const size = readSync(answers, buffer);
        if (size === 0) throw new Error(`The puppet ended on "${verb}".`);
        answer += buffer.toString('latin1', 0, size);
      }
      return JSON.parse(answer);
    },
    stop() {
      closeSync(requests);
      closeSync(answers);
    },
  };
}
