import autocannon from 'autocannon';
import type { Running } from '../support/processes.ts';
import { startServerProcess } from '../support/server.ts';
import { startBaseline } from './baselines/start.ts';
import { type Benchmark, check, type Figures } from './figures.ts';
import { cpuSeconds } from './meter.ts';

const PATH = '/api/2/things/bench:room';
const REQUESTS = 100_000;
const WARM_UP = 20_000;
const THING = {
  attributes: { site: 'Greenhouse 2', floor: 1, model: 'ESP32-C3' },
  features: {
    climate: { properties: { temperature: 21.5, humidity: 48.2 } },
    led: { properties: { on: false }, desiredProperties: { on: true } },
  },
};

interface Rates {
  readonly perSecond: number;
  readonly perCpuSecond: number;
}

async function load(server: Running, options: autocannon.Options, amount: number): Promise<Rates> {
  const send = async (count: number): Promise<autocannon.Result> => {
    const result = await autocannon({ ...options, connections: 16, amount: count, sampleInt: 20 });
    check(result['2xx'] === count, `${result['2xx']} of ${count} requests succeeded`);
    return result;
  };
  await send(WARM_UP);
  const before = cpuSeconds(server);
  const { duration } = await send(amount);
  return { perSecond: amount / duration, perCpuSecond: amount / (cpuSeconds(server) - before) };
}

const figuresOf = (name: string, rates: Rates): Figures => ({
  rate: { name, value: rates.perSecond, unit: 'a second' },
  perCpuSecond: { name, value: rates.perCpuSecond, unit: 'a CPU-second' },
});

export const http: Benchmark = async (scale) => {
  const amount = Math.round(REQUESTS * scale);
  const server = await startServerProcess();
  const alice = await server.addUser('alice');
  const { text } = await alice.put(PATH, THING);
  const { headers } = alice;

  const fastify = await startBaseline('fastify', text);
  const bare = await load(
    fastify.process,
    { url: `http://127.0.0.1:${fastify.port}${PATH}`, headers },
    amount,
  );
  await fastify.process.stop();
  const get = await load(server.process, { url: server.url + PATH, headers }, amount);
  const put = await load(
    server.process,
    {
      url: `${server.url}${PATH}/features/climate/properties/temperature`,
      method: 'PUT',
      headers: { ...headers, 'content-type': 'application/json' },
      body: '22.5',
    },
    amount,
  );
  await server.restart('SIGKILL');
  const stored = JSON.parse((await alice.get(`${PATH}?fields=_revision`)).text)._revision - 1;
  check(stored === WARM_UP + amount, `${stored} writes were stored`);
  await server.stop();

  const ratio = (name: string, rates: Rates, atLeast: number): Figures => ({
    ...figuresOf(name, rates),
    ratio: {
      name: '  to bare Fastify, per CPU-second',
      value: rates.perCpuSecond / bare.perCpuSecond,
      unit: '',
      atLeast,
    },
  });
  return {
    baseline: figuresOf('Bare Fastify route', bare),
    get: ratio('GET a thing', get, 0.5),
    put: ratio('PUT a property, 16 at a time', put, 0.2),
    stored: { name: 'Writes found after a SIGKILL', value: stored, unit: '' },
  };
};
