import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { run, until } from '../../support/processes.ts';
import { type ServerProcess, startServerProcess } from '../../support/server.ts';
import { type Benchmark, check, type Figures, note, percentile } from '../figures.ts';
import { cpuSeconds, residentMegabytes } from '../meter.ts';
import type { Abuse } from './case.ts';
import { INPUT } from './input.ts';
import { SHARE } from './share.ts';
import { WORK } from './work.ts';

const HEAP_MEGABYTES = 1024;
const QUIET_MS = 4000;
const BYSTANDER = fileURLToPath(new URL('bystander.ts', import.meta.url));

async function startBystander(server: ServerProcess) {
  const { headers } = await server.addUser('bystander');
  const env = { THING_URL: `${server.url}/api/2/things/bystander:own`, AUTHORIZATION: headers.authorization };
  const running = run(process.execPath, [...process.execArgv, BYSTANDER], {
    env: { ...process.env, ...env },
  });
  let reports = 0;
  return {
    stop: running.stop,
    /** The 99th percentile since the last call. */
    async lap(): Promise<number> {
      running.child.stdin.write('\n');
      const index = reports++;
      const line = await until('the bystander', () => running.stdout.split('\n').slice(0, -1)[index]);
      const { waits, failures } = JSON.parse(line);
      check(failures === 0, `${failures} requests of the bystander failed`);
      return percentile(waits, 0.99);
    },
  };
}

async function measure({ title, prepare, verify }: Abuse, scale: number): Promise<Figures> {
  note(title);
  const server = await startServerProcess({ NODE_OPTIONS: `--max-old-space-size=${HEAP_MEGABYTES}` });
  const abuse = await prepare(server, (count) => Math.ceil(count * scale));
  const bystander = await startBystander(server);
  await bystander.lap();
  await sleep(QUIET_MS / 2);
  await bystander.lap();
  await sleep(QUIET_MS);
  const quiet = await bystander.lap();
  const cpuBefore = cpuSeconds(server.process);
  // A short abuse is seen over as long a time as the quiet was.
  await Promise.all([abuse(), sleep(QUIET_MS)]);
  const busy = await bystander.lap();
  await bystander.stop();
  const cpu = cpuSeconds(server.process) - cpuBefore;
  const peak = residentMegabytes(server.process, 'peak');
  await verify?.(server);
  await server.stop();
  return {
    slowdown: { name: title, value: busy / quiet, unit: '× quiet', atMost: 5 },
    quiet: { name: "  the bystander's 99th percentile, quiet", value: quiet, unit: 'ms' },
    busy: { name: '  and meanwhile', value: busy, unit: 'ms' },
    cpu: { name: "  the server's CPU time", value: cpu, unit: 's' },
    peakMemory: { name: '  its peak memory', value: peak, unit: 'MB' },
  };
}

const ABUSES: Record<string, Abuse> = { ...WORK, ...SHARE, ...INPUT };

/** Each abuse by itself, as `abuse-wide-twin`. */
export const abuseParts: Record<string, Benchmark> = Object.fromEntries(
  Object.entries(ABUSES).map(([name, each]) => [
    `abuse-${name.replace(/[A-Z]/g, '-$&').toLowerCase()}`,
    (scale: number) => measure(each, scale),
  ]),
);

/** Each abuse gets a new server with a capped heap, beside a client that reads and writes its own thing. */
export const abuse: Benchmark = async (scale) => {
  const figures: Record<string, Figures> = {};
  for (const [name, each] of Object.entries(ABUSES)) figures[name] = await measure(each, scale);
  return figures;
};
