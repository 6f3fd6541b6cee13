import { randomBytes } from 'node:crypto';
import {
  type Bundle,
  DeviceEnd,
  type DeviceExtension,
  type DeviceOptions,
  downTopic,
  identityOf,
  type JsonObject,
  type LogStorage,
  upTopic,
} from '@twinseal/envelope';
import { until } from '../support/processes.ts';
import type { ServerProcess } from '../support/server.ts';
import { check } from './figures.ts';
import { Wire } from './wire.ts';

const CONNECTING_AT_ONCE = 500;

/** Registers `count` devices, numbered from `first`. */
export async function registerFleet(server: ServerProcess, count: number, first = 0): Promise<Bundle[]> {
  const bundles: Bundle[] = [];
  while (bundles.length < count) {
    const devices = Array.from({ length: Math.min(1000, count - bundles.length) }, (_, offset) => {
      const index = first + bundles.length + offset;
      return {
        thingId: `bench:sensor-${index}`,
        attributes: { site: `site-${index % 20}`, floor: index % 7 },
      };
    });
    const { status, text } = await server.admin.post('/api/fleet/devices/batch', { devices });
    check(status === 201, text);
    bundles.push(...JSON.parse(text).items);
  }
  return bundles;
}

/** A climate sensor's reading: a slow swing with noise, to one decimal place. */
export function climate(step: number): JsonObject {
  const wobble = (middle: number, swing: number): number =>
    Math.round((middle + swing * Math.sin(step / 300) + Math.random()) * 10) / 10;
  return { climate: { temperature: wobble(21, 4), humidity: wobble(45, 10) } };
}

/** Calls `send` at a steady rate, with how many came before. Returns the way to stop. */
export function pace(perSecond: number, send: (sent: number) => void): () => void {
  const start = performance.now();
  let sent = 0;
  const timer = setInterval(() => {
    const due = ((performance.now() - start) * perSecond) / 1000;
    while (sent < due) send(sent++);
  }, 1);
  return () => clearInterval(timer);
}

export interface Member {
  readonly bundle: Bundle;
  readonly end: DeviceEnd;
  readonly wire: Wire;
  reported: number;
}

export interface SwarmOptions extends DeviceOptions {
  readonly port: number;
  readonly qos: 0 | 1;
  /** More than one needs an outside broker, as behind a gateway. */
  readonly devicesPerWire?: number;
  /** Makes one device's. */
  extensions?(): DeviceExtension[];
  log?(bundle: Bundle): LogStorage | undefined;
  onFrame?(index: number, frame: Uint8Array): void;
}

/** Many devices that run the real device end of the link. */
export class Swarm {
  readonly members: Member[] = [];
  /** Called whenever a device's wire has been answered, so that it may send more. */
  onRoom: (member: Member) => void = () => undefined;
  /** While it is set, the devices repeat nothing and send no heartbeats, which costs the sender no CPU. */
  isResting = false;
  readonly #timer = setInterval(() => this.isResting || this.#tick(), 100);

  static async connect(bundles: Bundle[], options: SwarmOptions): Promise<Swarm> {
    const swarm = new Swarm();
    const perWire = options.devicesPerWire ?? 1;
    for (let start = 0; start < bundles.length; start += perWire) {
      swarm.#addWire(bundles.slice(start, start + perWire), options);
      if (swarm.members.length % CONNECTING_AT_ONCE === 0) await swarm.untilOnline();
    }
    await swarm.untilOnline();
    return swarm;
  }

  get reported(): number {
    return this.members.reduce((sum, { reported }) => sum + reported, 0);
  }

  report(member: Member, patch = climate(member.reported)): void {
    member.reported++;
    member.end.report(patch);
  }

  /** Reports from each device in turn at a steady rate. Returns the way to stop. */
  pace(perSecond: number, patch?: () => JsonObject): () => void {
    return pace(perSecond, (sent) => {
      const member = this.members[sent % this.members.length];
      if (member) this.report(member, patch?.());
    });
  }

  async untilOnline(): Promise<void> {
    await until(
      'every session',
      () => this.members.findLast(({ end }) => !end.online) === undefined,
      600_000,
    );
  }

  async untilAcknowledged(): Promise<void> {
    for (const { end } of this.members) if (end.held > 0) end.flush();
    await until('every acknowledgement', () => this.members.every(({ end }) => end.held === 0), 600_000);
  }

  close(): void {
    clearInterval(this.#timer);
    for (const { wire } of this.members) wire.close();
  }

  #tick(): void {
    const now = performance.now();
    for (const { end } of this.members) if (end.dueAt <= now) end.tick();
  }

  #addWire(bundles: Bundle[], { port, qos, onFrame, extensions, log, ...deviceOptions }: SwarmOptions): void {
    const byTopic = new Map<string, Member>();
    const each = (act: (member: Member) => void) => () => byTopic.forEach(act);
    const topicOf = ({ broker, handle }: Bundle): string => downTopic(broker.topicPrefix, handle);
    const wire = new Wire({
      port,
      clientId: `${bundles[0]?.handle}-bench`,
      username: bundles[0]?.broker.username,
      password: bundles[0]?.broker.password,
      topics: bundles.map(topicOf),
      onUp: each(({ end }) => end.connected()),
      onDown: each(({ end }) => end.disconnected()),
      onPuback: each((member) => this.onRoom(member)),
      onMessage: (topic, frame) => {
        const member = byTopic.get(topic);
        member?.end.receive(frame);
        if (member) this.onRoom(member);
      },
    });
    for (const bundle of bundles) {
      const [index, topic] = [this.members.length, upTopic(bundle.broker.topicPrefix, bundle.handle)];
      const publish = (frame: Uint8Array): void => {
        onFrame?.(index, frame);
        wire.publish(topic, frame, qos);
      };
      const host = {
        monotonic: () => performance.now(),
        random: randomBytes,
        publish,
        extensions: extensions?.(),
        log: log?.(bundle),
      };
      const member = {
        bundle,
        wire,
        reported: 0,
        end: new DeviceEnd(identityOf(bundle), host, deviceOptions),
      };
      byTopic.set(topicOf(bundle), member);
      this.members.push(member);
    }
  }
}

export const mqttPort = (server: ServerProcess): number => Number(server.environment.TWINSEAL_MQTT_PORT);

/** Counts readings as the server holds them: each raised its twin's revision by one. */
export async function storedReadings(server: ServerProcess): Promise<number> {
  let total = 0;
  for (let cursor: string | undefined = ''; cursor !== undefined; ) {
    const option: string = `size(200)${cursor && `,cursor(${cursor})`}`;
    const page = JSON.parse(
      (await server.admin.get(`/api/2/search/things?namespaces=bench&fields=_revision&option=${option}`))
        .text,
    );
    for (const { _revision } of page.items) total += _revision - 1;
    cursor = page.cursor;
  }
  return total;
}
