import { connect } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { generate } from 'mqtt-packet';
import { PUBLISH, SUBACK } from '../../apps/twin-server/src/link/broker/mqtt.ts';
import { PacketSplitter } from '../../apps/twin-server/src/link/broker/packets.ts';
import { startMosquitto } from '../support/brokers.ts';
import { until } from '../support/processes.ts';
import { startServerProcess } from '../support/server.ts';
import { type Benchmark, check, type Figures, note } from './figures.ts';
import { cpuSeconds } from './meter.ts';
import { type Member, mqttPort, registerFleet, Swarm } from './swarm.ts';

const DEVICES = 1000;
const READINGS_EACH = 50;
/** The kinds of round take turns, so that checkpoints and a drift of the machine's speed fall on all alike. */
const TURNS = 4;
const SETTLING_MS = 500;
const PATH = '/api/2/connections/bench';
const FORMATS = ['Ditto', 'PlainJson'];

/** A subscriber that only counts, so that it leaves the machine to the server. */
async function countMessages(port: number, topic: string): Promise<{ heard: number; close(): void }> {
  const socket = connect(port, '127.0.0.1');
  const listener = { heard: 0, close: () => void socket.destroy() };
  let isSubscribed = false;
  const splitter = new PacketSplitter({
    packet(bytes, start) {
      if (bytes[start] === PUBLISH) listener.heard++;
      isSubscribed ||= bytes[start] === SUBACK;
    },
    oversized: () => check(false, 'a message was too large'),
  });
  socket.on('data', (chunk) => splitter.write(chunk));
  socket.write(generate({ cmd: 'connect', clientId: 'listener', keepalive: 0 }));
  socket.write(generate({ cmd: 'subscribe', messageId: 1, subscriptions: [{ topic, qos: 0 }] }));
  await until('the subscription', () => isSubscribed);
  return listener;
}

/** What one MQTT target at QoS 1 that takes every reading costs a server that ingests as fast as it can. */
export const target: Benchmark = async (scale) => {
  const each = Math.round(READINGS_EACH * scale);
  const [server, broker] = await Promise.all([startServerProcess(), startMosquitto('max_queued_messages 0')]);
  const swarm = await Swarm.connect(await registerFleet(server, DEVICES), { port: mqttPort(server), qos: 1 });
  const listener = await countMessages(broker.port, 'twins/#');
  let goal = 0;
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
    [listener.heard, goal] = [0, goal + each];
    const before = cpuSeconds(server.process);
    swarm.members.forEach(swarm.onRoom);
    await until('the readings', () => swarm.reported === DEVICES * goal, 3_600_000);
    await swarm.untilAcknowledged();
    if (format) await until('the messages', () => listener.heard >= total);
    await sleep(SETTLING_MS);
    const cpu = cpuSeconds(server.process) - before;
    check(listener.heard === (format ? total : 0), `${listener.heard} messages came for ${total} readings`);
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

  const pooled = (index: number): number =>
    TURNS / turns.reduce((sum, rates) => sum + 1 / (rates[index] ?? 0), 0);
  const figures = FORMATS.map((format, index): [string, Figures] => [
    format,
    {
      perCpuSecond: { name: `With a target, as ${format}`, value: pooled(index + 1), unit: 'a CPU-second' },
      cost: { name: '  fewer by', value: 100 * (1 - pooled(index + 1) / pooled(0)), unit: '%', atMost: 25 },
    },
  ]);
  return {
    without: { name: 'Without a target', value: pooled(0), unit: 'a CPU-second' },
    ...Object.fromEntries(figures),
  };
};
