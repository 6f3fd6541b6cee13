import { setTimeout as sleep } from 'node:timers/promises';
import { startMosquitto } from '../support/brokers.ts';
import { until } from '../support/processes.ts';
import { startServerProcess } from '../support/server.ts';
import { type Benchmark, check, type Figures, note, percentile } from './figures.ts';
import { cpuSeconds } from './meter.ts';
import { type Member, mqttPort, registerFleet, Swarm } from './swarm.ts';
import { Wire } from './wire.ts';

const DEVICES = 1000;
/** The changes from one checkpoint to the next, so that each round pays for one. */
const READINGS_EACH = 100;
/** The kinds of round take turns, so that a drift of the machine's speed falls on all. */
const TURNS = 3;
const SETTLING_MS = 500;
const PATH = '/api/2/connections/bench';
const FORMATS = ['Ditto', 'PlainJson'];

/** What one MQTT target at QoS 1 that takes every reading costs a server that ingests as fast as it can. */
export const target: Benchmark = async (scale) => {
  const each = Math.round(READINGS_EACH * scale);
  const [server, broker] = await Promise.all([startServerProcess(), startMosquitto('max_queued_messages 0')]);
  const swarm = await Swarm.connect(await registerFleet(server, DEVICES), { port: mqttPort(server), qos: 1 });
  let [isListening, heard, goal] = [false, 0, 0];
  const listener = new Wire({
    port: broker.port,
    clientId: 'listener',
    topics: ['twins/#'],
    onUp: () => {
      isListening = true;
    },
    onMessage: () => heard++,
  });
  await until('the listener', () => isListening);
  swarm.onRoom = (member: Member) => {
    if (member.reported < goal && member.wire.inFlight === 0 && !member.end.full) swarm.report(member);
  };

  /** Readings for each second of the server's CPU time. */
  async function round(format?: string): Promise<number> {
    const total = DEVICES * each;
    if (format) {
      const topics = ['_/_/things/twin/events'];
      const targets = [
        {
          address: 'twins/{{ thing:id }}',
          topics,
          authorizationContext: ['role:viewer'],
          qos: 1,
          payloadMapping: [format],
        },
      ];
      const definition = { connectionType: 'mqtt', connectionStatus: 'open', uri: broker.url, targets };
      const { status, text } = await server.admin.put(PATH, definition);
      check(status === 201, text);
    }
    [heard, goal] = [0, goal + each];
    const before = cpuSeconds(server.process);
    swarm.members.forEach(swarm.onRoom);
    await until('the readings', () => swarm.reported === DEVICES * goal, 3_600_000);
    await swarm.untilAcknowledged();
    if (format) await until('the messages', () => heard >= total);
    await sleep(SETTLING_MS);
    const cpu = cpuSeconds(server.process) - before;
    check(heard === (format ? total : 0), `${heard} messages came for ${total} readings`);
    if (format) await server.admin.delete(PATH);
    return total / cpu;
  }

  note(`sending ${(DEVICES * each).toLocaleString('en')} readings a round`);
  await round(FORMATS[0]);
  const turns: number[][] = [];
  while (turns.length < TURNS) {
    const rates = [await round()];
    for (const format of FORMATS) rates.push(await round(format));
    note(rates.map(Math.round).join(', '));
    turns.push(rates);
  }
  swarm.close();
  listener.close();
  await Promise.all([server.stop(), broker.stop()]);

  const median = (index: number): number =>
    percentile(
      turns.map((rates) => rates[index] ?? 0),
      0.5,
    );
  const figures = FORMATS.map((format, index): [string, Figures] => [
    format,
    {
      perCpuSecond: { name: `With a target, as ${format}`, value: median(index + 1), unit: 'a CPU-second' },
      cost: { name: '  fewer by', value: 100 * (1 - median(index + 1) / median(0)), unit: '%', atMost: 25 },
    },
  ]);
  return {
    without: { name: 'Without a target', value: median(0), unit: 'a CPU-second' },
    ...Object.fromEntries(figures),
  };
};
