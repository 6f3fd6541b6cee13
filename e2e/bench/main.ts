import { cpus } from 'node:os';
import { resolve } from 'node:path';
import { Argument, Command } from 'commander';
import { setup as build } from '../support/build.ts';
import { temporaryFolder } from '../support/processes.ts';
import { abuse, abuseParts } from './abuse/abuse.ts';
import { alerts } from './alerts.ts';
import { cipher } from './cipher.ts';
import { clusterCpu } from './cluster/cpu.ts';
import { clusterSessions } from './cluster/sessions.ts';
import { clusterSize } from './cluster/size.ts';
import { clusterTakeover } from './cluster/takeover.ts';
import { connections } from './connections.ts';
import { dashboard } from './dashboard.ts';
import { disk } from './disk.ts';
import { drain } from './drain.ts';
import { type Benchmark, linesOf, valuesOf } from './figures.ts';
import { firmware } from './firmware.ts';
import { fleet } from './fleet.ts';
import { history } from './history.ts';
import { http } from './http.ts';
import { ingest } from './ingest.ts';
import { latency } from './latency.ts';
import { overload } from './overload.ts';
import { queries } from './queries.ts';
import { start } from './start.ts';
import { steady } from './steady.ts';
import { target } from './target.ts';
import { updates } from './updates.ts';

/** These can also be run by themselves. */
const clusterParts: Record<string, Benchmark> = {
  'cluster-cpu': clusterCpu,
  'cluster-takeover': clusterTakeover,
  'cluster-size': clusterSize,
  'cluster-sessions': clusterSessions,
};

const cluster: Benchmark = async (scale, folder) => {
  const figures = {};
  for (const part of Object.values(clusterParts)) Object.assign(figures, await part(scale, folder));
  return figures;
};

const benchmarks: Record<string, Benchmark> = {
  cipher,
  start,
  ingest,
  steady,
  drain,
  connections,
  http,
  latency,
  history,
  queries,
  alerts,
  target,
  disk,
  overload,
  abuse,
  fleet,
  cluster,
  dashboard,
  firmware,
  updates,
};

const choices = { ...benchmarks, ...clusterParts, ...abuseParts };

const program = new Command('pnpm bench')
  .description('Measures real processes over loopback. It needs Linux, and an otherwise quiet machine.')
  .addArgument(new Argument('[benchmarks...]', 'which to run; all by default').choices(Object.keys(choices)))
  .option('--scale <factor>', 'multiply the usual size', Number, 1)
  .option('--keep <folder>', "keep the cluster's registered fleet there, and use it again")
  .option('--json', 'print the figures as JSON; for several benchmarks, under their names')
  .parse();
const { scale, keep, json } = program.opts<{ scale: number; keep?: string; json?: boolean }>();
if (!(scale > 0)) program.error('--scale must be a positive number.');
const chosen = Object.entries(choices).filter(([name]) =>
  program.args.length === 0 ? name in benchmarks : program.args.includes(name),
);

const folder = keep ? resolve(keep) : temporaryFolder();
build();
if (!json)
  console.log(`Node ${process.versions.node}, ${cpus().length} × ${cpus()[0]?.model}, scale ${scale}`);
const results: Record<string, object> = {};
for (const [name, benchmark] of chosen) {
  if (!json) console.log(`\n${name}`);
  const figures = await benchmark(scale, folder);
  results[name] = valuesOf(figures);
  if (!json) console.log(linesOf(figures).join('\n'));
}
if (json) console.log(JSON.stringify(chosen.length === 1 ? Object.values(results)[0] : results));
