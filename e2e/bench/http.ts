import autocannon from 'autocannon';
import type { Running } from '../support/processes.ts';
import { startServerProcess } from '../support/server.ts';
import { startBaseline } from './baselines/start.ts';
import { type Benchmark, check, type Figures } from './figures.ts';
import { cpuSeconds } from './meter.ts';

const PATH = '/api/2/things/bench:room';
const TURNS = 5;
const REQUESTS_A_TURN = 25_000;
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

/** One kind of request to one server, and the time that all its turns have taken. */
class Load {
  readonly #server: Running;
  readonly #options: autocannon.Options;
  #requests = 0;
  #seconds = 0;
  #cpuSeconds = 0;

  constructor(server: Running, options: autocannon.Options) {
    this.#server = server;
    this.#options = options;
  }

  get rates(): Rates {
    return { perSecond: this.#requests / this.#seconds, perCpuSecond: this.#requests / this.#cpuSeconds };
  }

  async send(amount: number): Promise<number> {
    const result = await autocannon({ ...this.#options, connections: 16, amount, sampleInt: 20 });
    check(result['2xx'] === amount, `${result['2xx']} of ${amount} requests succeeded`);
    return result.duration;
  }

  async measure(amount: number): Promise<void> {
    const before = cpuSeconds(this.#server);
    this.#seconds += await this.send(amount);
    this.#cpuSeconds += cpuSeconds(this.#server) - before;
    this.#requests += amount;
  }
}

const figuresOf = (name: string, rates: Rates): Figures => ({
  rate: { name, value: rates.perSecond, unit: 'a second' },
  perCpuSecond: { name, value: rates.perCpuSecond, unit: 'a CPU-second' },
});

export const http: Benchmark = async (scale) => {
  const amount = Math.round(REQUESTS_A_TURN * scale);
  const server = await startServerProcess();
  const alice = await server.addUser('alice');
  const { text } = await alice.put(PATH, THING);
  const { headers } = alice;

  const fastify = await startBaseline('fastify', text);
  const bare = new Load(fastify.process, { url: `http://127.0.0.1:${fastify.port}${PATH}`, headers });
  const get = new Load(server.process, { url: server.url + PATH, headers });
  const put = new Load(server.process, {
    url: `${server.url}${PATH}/features/climate/properties/temperature`,
    method: 'PUT',
    headers: { ...headers, 'content-type': 'application/json' },
    body: '22.5',
  });
  for (const load of [bare, get, put]) await load.send(WARM_UP);
  // They take turns, so that a change in the machine's speed falls on all alike.
  for (let turn = 0; turn < TURNS; turn++) for (const load of [bare, get, put]) await load.measure(amount);
  await fastify.process.stop();
  await server.restart('SIGKILL');
  const stored = JSON.parse((await alice.get(`${PATH}?fields=_revision`)).text)._revision - 1;
  check(stored === WARM_UP + TURNS * amount, `${stored} writes were stored`);
  await server.stop();

  const ratio = (name: string, rates: Rates, atLeast: number): Figures => ({
    ...figuresOf(name, rates),
    ratio: {
      name: '  to bare Fastify, per CPU-second',
      value: rates.perCpuSecond / bare.rates.perCpuSecond,
      unit: '',
      atLeast,
    },
  });
  return {
    baseline: figuresOf('Bare Fastify route', bare.rates),
    get: ratio('GET a thing', get.rates, 0.7),
    put: ratio('PUT a property, 16 at a time', put.rates, 0.3),
    stored: { name: 'Writes found after a SIGKILL', value: stored, unit: '' },
  };
};
