import { setTimeout as sleep } from 'node:timers/promises';
import { upTopic } from '@twinseal/envelope';
import { until } from '../support/processes.ts';
import { startServerProcess } from '../support/server.ts';
import { startBaseline } from './baselines/start.ts';
import { countEvents } from './events.ts';
import { type Benchmark, check, type Figures, note } from './figures.ts';
import { BACKGROUND_WORK_MS } from './ingest.ts';
import { cpuSeconds } from './meter.ts';
import { mqttPort, pace, registerFleet, Swarm, storedReadings } from './swarm.ts';
import { Wire } from './wire.ts';

const DEVICES = 1000;
const RATE = 10_000;
const READINGS = 200_000;

/** What the devices sent, in order. */
type Traffic = { readonly device: number; readonly topic: string; readonly frame: Uint8Array }[];

/** Calls `send` `total` times at the steady rate. */
async function sendSteadily(total: number, send: (sent: number) => void): Promise<void> {
  let made = 0;
  const stop = pace(RATE, () => made < total && send(made++));
  await until('the sending', () => made === total, 3_600_000);
  stop();
}

async function measureTwinseal(total: number, ackEvery: number): Promise<{ cpu: number; traffic: Traffic }> {
  const server = await startServerProcess();
  const bundles = await registerFleet(server, DEVICES);
  const topics = bundles.map(({ broker, handle }) => upTopic(broker.topicPrefix, handle));
  const traffic: Traffic = [];
  const swarm = await Swarm.connect(bundles, {
    port: mqttPort(server),
    qos: 0,
    ackEvery,
    onFrame: (device, frame) => traffic.push({ device, topic: topics[device] ?? '', frame }),
  });
  const events = await countEvents(server);
  traffic.length = 0;

  const before = cpuSeconds(server.process);
  await sendSteadily(total, (sent) => {
    const member = swarm.members[sent % DEVICES];
    if (member) swarm.report(member);
  });
  await swarm.untilAcknowledged();
  await until('the events', () => events.count === total);
  await sleep(BACKGROUND_WORK_MS);
  const cpu = cpuSeconds(server.process) - before;
  events.stop();
  swarm.close();

  await server.restart('SIGKILL');
  const stored = await storedReadings(server);
  check(stored === total, `${stored} of ${total} readings were stored`);
  await server.stop();
  return { cpu, traffic };
}

async function measureBareAedes(traffic: Traffic): Promise<number> {
  const aedes = await startBaseline('aedes');
  let [connected, finished] = [0, 0];
  const wires = Array.from(
    { length: DEVICES },
    (_, index) =>
      new Wire({
        port: aedes.port,
        clientId: `bare${index}`,
        onUp: () => connected++,
        onPuback: () => finished++,
      }),
  );
  await until('connections', () => connected === DEVICES);
  const before = cpuSeconds(aedes.process);
  await sendSteadily(traffic.length, (sent) => {
    const message = traffic[sent];
    if (message) wires[message.device]?.publish(message.topic, message.frame, 0);
  });
  // Its answer shows that everything before it was read.
  for (const wire of wires) wire.publish('end', Buffer.alloc(0), 1);
  await until('the baseline', () => finished === DEVICES);
  const cpu = cpuSeconds(aedes.process) - before;
  for (const wire of wires) wire.close();
  await aedes.process.stop();
  return cpu;
}

/** Ingest as devices send it: at QoS 0, each reading in a packet of its own, and without waiting. */
export const steady: Benchmark = async (scale) => {
  const total = Math.round(READINGS * scale);
  note(`sending ${total.toLocaleString('en')} readings, twice, and then to a bare aedes`);
  const frequent = await measureTwinseal(total, 64);
  // A device that reports less often than every 5 s asks for an acknowledgement each time.
  const seldom = await measureTwinseal(total, 1);
  const bare = await measureBareAedes(frequent.traffic);
  const figuresOf = (name: string, cpu: number): Figures => ({
    perCpuSecond: { name, value: total / cpu, unit: 'a CPU-second' },
    ratio: { name: '  to bare aedes', value: bare / cpu, unit: '' },
  });
  return {
    baselinePerCpuSecond: { name: 'Bare aedes', value: total / bare, unit: 'a CPU-second' },
    frequent: figuresOf('Twinseal, acknowledging every 5 s', frequent.cpu),
    seldom: figuresOf('Twinseal, acknowledging each reading', seldom.cpu),
  };
};
