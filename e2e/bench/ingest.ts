import { setTimeout as sleep } from 'node:timers/promises';
import { upTopic } from '@twinseal/envelope';
import { until } from '../support/processes.ts';
import { startServerProcess } from '../support/server.ts';
import { startBaseline } from './baselines/start.ts';
import { countEvents } from './events.ts';
import { type Benchmark, check, note } from './figures.ts';
import { cpuSeconds, milliseconds, residentMegabytes } from './meter.ts';
import { type Member, mqttPort, registerFleet, Swarm, storedReadings } from './swarm.ts';
import { Wire } from './wire.ts';

const DEVICES = 1000;
/** Enough for several checkpoints and a round of history compaction, whose cost belongs in the figure. */
const READINGS_EACH = 600;
const FRAMES_KEPT_EACH = 600;
export const BACKGROUND_WORK_MS = 5000;

interface Stream {
  readonly topic: string;
  readonly frames: Uint8Array[];
}

/** Both servers get the same treatment: each device sends its next message when the last has its PUBACK. */
async function measureBareAedes(streams: Stream[], each: number): Promise<{ seconds: number; cpu: number }> {
  const aedes = await startBaseline('aedes');
  let [connected, finished] = [0, 0];
  const senders = streams.map(({ topic, frames }, index) => {
    let sent = 0;
    const sendNext = (): void => {
      const frame = frames[sent % frames.length];
      if (frame && sent++ < each) wire.publish(topic, frame, 1);
      else finished++;
    };
    const wire = new Wire({
      port: aedes.port,
      clientId: `bare${index}`,
      onUp: () => connected++,
      onPuback: sendNext,
    });
    return { wire, sendNext };
  });
  await until('connections', () => connected === streams.length);
  const before = cpuSeconds(aedes.process);
  const elapsed = await milliseconds(() => {
    for (const { sendNext } of senders) sendNext();
    return until('the baseline', () => finished === streams.length, 3_600_000);
  });
  const cpu = cpuSeconds(aedes.process) - before;
  for (const { wire } of senders) wire.close();
  await aedes.process.stop();
  return { seconds: elapsed / 1000, cpu };
}

export const ingest: Benchmark = async (scale) => {
  const each = Math.round(READINGS_EACH * scale);
  const total = DEVICES * each;
  const server = await startServerProcess();
  const bundles = await registerFleet(server, DEVICES);
  const streams = bundles.map(
    ({ broker, handle }): Stream => ({ topic: upTopic(broker.topicPrefix, handle), frames: [] }),
  );
  let recording = false;
  const swarm = await Swarm.connect(bundles, {
    port: mqttPort(server),
    qos: 1,
    onFrame: (index, frame) => {
      const frames = streams[index]?.frames;
      if (recording && frames && frames.length < FRAMES_KEPT_EACH) frames.push(frame);
    },
  });
  const events = await countEvents(server);

  note(`sending ${total.toLocaleString('en')} readings`);
  recording = true;
  swarm.onRoom = (member: Member) => {
    if (member.reported < each && member.wire.inFlight === 0 && !member.end.full) swarm.report(member);
  };
  const before = cpuSeconds(server.process);
  const elapsed = await milliseconds(async () => {
    swarm.members.forEach(swarm.onRoom);
    await until('the readings', () => swarm.reported === total, 3_600_000);
    await swarm.untilAcknowledged();
    await until('the events', () => events.count === total);
  });
  await sleep(BACKGROUND_WORK_MS);
  const cpu = cpuSeconds(server.process) - before;
  const memory = residentMegabytes(server.process, 'peak');
  events.stop();
  swarm.close();

  await server.restart('SIGKILL');
  const stored = await storedReadings(server);
  check(stored === total, `${stored} of ${total} readings were stored`);
  await server.stop();

  note('sending the same frames to a bare aedes');
  const bare = await measureBareAedes(streams, each);
  return {
    stored: { name: 'Readings found after a SIGKILL', value: stored, unit: '' },
    rate: { name: 'Twinseal', value: (total / elapsed) * 1000, unit: 'a second' },
    perCpuSecond: { name: 'Twinseal', value: total / cpu, unit: 'a CPU-second' },
    baselineRate: { name: 'Bare aedes', value: total / bare.seconds, unit: 'a second' },
    baselinePerCpuSecond: { name: 'Bare aedes', value: total / bare.cpu, unit: 'a CPU-second' },
    ratio: { name: 'Twinseal to bare aedes, per CPU-second', value: bare.cpu / cpu, unit: '', atLeast: 0.75 },
    peakMemory: { name: 'Peak memory', value: memory, unit: 'MB' },
  };
};
