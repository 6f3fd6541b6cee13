import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { until } from '../support/processes.ts';
import type { ServerProcess } from '../support/server.ts';
import { startSite } from './cluster/site.ts';
import { type Benchmark, check, note, percentile } from './figures.ts';
import { cpuSeconds, milliseconds, residentMegabytes } from './meter.ts';
import { registerFleet, type Swarm } from './swarm.ts';

const DEVICES = 50_000;
const SITES = 20;
const READINGS_PER_SECOND = 3000;
/** Rounds with and without rules take turns, so that a drift of the machine's speed falls on both. */
const ROUNDS = 3;
const ROUND_MS = 20_000;
const SETTLING_MS = 5000;
const CROSSINGS = 40;

/** Ten for each site. Ordinary readings breach none. */
function rulesFor(webhookId: string): object[] {
  const limits = (property: string, direction: string, ...values: number[]): object[] =>
    values.map((limit) => ({
      type: 'threshold',
      feature: 'climate',
      property,
      direction,
      limit,
      hysteresis: 1,
    }));
  return Array.from({ length: SITES }, (_, site) =>
    [
      ...limits('temperature', 'above', 40, 60, 70),
      ...limits('temperature', 'below', 5, 0),
      ...limits('humidity', 'above', 90, 95),
      { type: 'fault', feature: 'climate', property: 'temperature' },
      { type: 'state', feature: 'door', property: 'open', test: 'is', value: true, forSeconds: 60 },
      { type: 'silence', forSeconds: 3600 },
    ].map((condition) => ({
      name: `Site ${site}`,
      filter: `eq(attributes/site,"site-${site}")`,
      condition,
      webhookId,
    })),
  ).flat();
}

async function addRules({ admin }: ServerProcess, rules: object[]): Promise<() => Promise<void>> {
  const ids: string[] = [];
  for (const rule of rules) {
    const { status, text } = await admin.post('/api/fleet/alert-rules', rule);
    check(status === 201, text);
    ids.push(JSON.parse(text).id);
  }
  return async () => {
    for (const id of ids) await admin.delete(`/api/fleet/alert-rules/${id}`);
  };
}

/** Microseconds of the server's CPU for a reading. */
async function costOfRound(server: ServerProcess, swarm: Swarm): Promise<number> {
  await sleep(SETTLING_MS);
  const [cpu, reported] = [cpuSeconds(server.process), swarm.reported];
  const stop = swarm.pace(READINGS_PER_SECOND);
  await sleep(ROUND_MS);
  stop();
  await swarm.untilAcknowledged();
  return ((cpuSeconds(server.process) - cpu) * 1e6) / (swarm.reported - reported);
}

export const alerts: Benchmark = async (scale) => {
  const receiver = createServer((_, response) => response.end());
  await once(receiver.listen(0, '127.0.0.1'), 'listening');
  const site = await startSite('sqlite');
  const server = site.first;
  const url = `http://127.0.0.1:${(receiver.address() as AddressInfo).port}`;
  const rules = rulesFor(
    JSON.parse((await server.admin.post('/api/fleet/webhooks', { name: 'Bench', url })).text).id,
  );
  note(`connecting ${DEVICES * scale} devices`);
  const swarm = await site.connect(await registerFleet(server, Math.round(DEVICES * scale)));
  await costOfRound(server, swarm);

  const [without, withRules]: [number[], number[]] = [[], []];
  for (let round = 1; round <= ROUNDS; round++) {
    const removeRules = await addRules(server, rules);
    withRules.push(await costOfRound(server, swarm));
    await removeRules();
    without.push(await costOfRound(server, swarm));
    note(
      `round ${round}: ${withRules.at(-1)?.toFixed(1)} µs with rules, ${without.at(-1)?.toFixed(1)} µs without`,
    );
  }

  await addRules(server, rules);
  await sleep(SETTLING_MS);
  const stop = swarm.pace(READINGS_PER_SECOND / 3);
  const delays: number[] = [];
  let delivered = 0;
  receiver.on('request', () => delivered++);
  for (const member of swarm.members.slice(-CROSSINGS)) {
    const arrival = once(receiver, 'request');
    swarm.report(member, { climate: { temperature: 50 } });
    delays.push(await milliseconds(() => arrival));
    swarm.report(member);
    await until('the closing message', () => delivered === 2 * delays.length);
  }
  stop();
  const memory = residentMegabytes(server.process);
  await site.close();
  receiver.close();

  const [plain, judged] = [percentile(without, 0.5), percentile(withRules, 0.5)];
  return {
    without: { name: 'A reading without rules', value: plain, unit: 'µs of CPU' },
    withRules: { name: `A reading under ${rules.length} rules`, value: judged, unit: 'µs of CPU' },
    cost: { name: 'What the rules add', value: (judged / plain - 1) * 100, unit: '%', atMost: 10 },
    median: {
      name: 'From a crossing to its webhook, median',
      value: percentile(delays, 0.5),
      unit: 'ms',
      atMost: 100,
    },
    slowest: { name: '  the slowest', value: percentile(delays, 1), unit: 'ms' },
    memory: { name: 'Memory', value: memory, unit: 'MB' },
  };
};
