import { execFileSync, type SpawnOptions, spawn } from 'node:child_process';
import { closeSync, openSync, readSync, writeSync } from 'node:fs';
import { createRequire } from 'node:module';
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

export interface Puppet {
  call(clock: number, verb: string, argument?: string | number): PuppetState;
  stop(): void;
}

/** Runs firmware/test/puppet under sanitizers. */
export async function startPuppet(): Promise<Puppet> {
  return drive(await build('puppet'));
}

/** The same puppet in this process, which is several times as fast and has no sanitizers. */
export async function loadPuppet(): Promise<Puppet> {
  const addon = createRequire(import.meta.url)(await build('puppet.node'));
  return speakingThrough(addon.serve, () => {});
}

/** Runs any program that speaks as the puppet does. Named pipes make its calls synchronous, as virtual time needs. */
export function drive(program: string, args: string[] = [], options: SpawnOptions = {}): Puppet {
  const folder = temporaryFolder();
  const pipes = [join(folder, 'requests'), join(folder, 'answers')] as const;
  execFileSync('mkfifo', pipes);
  spawn(program, [...args, ...pipes], { ...options, stdio: ['ignore', 'inherit', 'inherit'] });
  const [requests, answers] = [openSync(pipes[0], 'w'), openSync(pipes[1], 'r')];
  const buffer = Buffer.alloc(65_536);
  const serve = (request: string): string => {
    writeSync(requests, request);
    let answer = '';
    while (!answer.endsWith('\n')) {
      const size = readSync(answers, buffer);
      if (size === 0) throw new Error(`The puppet ended on "${request.split(' ')[1]}".`);
      answer += buffer.toString('latin1', 0, size);
    }
    return answer;
  };
  return speakingThrough(serve, () => {
    closeSync(requests);
    closeSync(answers);
  });
}

function speakingThrough(serve: (request: string) => string, stop: () => void): Puppet {
  let last: { answer: string; state: PuppetState } | undefined;
  return {
    stop,
    call(clock, verb, argument = 0) {
      const answer = serve(`${clock >>> 0} ${verb} ${argument}\n`);
      // Most calls change nothing.
      if (answer !== last?.answer) last = { answer, state: JSON.parse(answer) };
      return last.state;
    },
  };
}
