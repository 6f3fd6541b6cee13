import { connect, type Socket } from 'node:net';
import type { JsonObject } from '@twinseal/envelope';
import { until } from '../../support/processes.ts';
import type { ServerProcess } from '../../support/server.ts';
import { check } from '../figures.ts';
import { mqttPort, Swarm } from '../swarm.ts';

export type Client = ServerProcess['admin'];
type Answer = Awaited<ReturnType<Client['get']>>;

/** One way to ask too much. `prepare` is not measured, and returns the part that is. */
export interface Abuse {
  readonly title: string;
  prepare(server: ServerProcess, scaled: (count: number) => number): Promise<() => Promise<unknown>>;
  /** Runs afterwards, with no bystander, so it may restart the server. */
  verify?(server: ServerProcess): Promise<unknown>;
}

export async function expectStatus(request: Promise<Answer>, ...statuses: number[]): Promise<Answer> {
  const answer = await request;
  check(statuses.includes(answer.status), `a request got ${answer.status} ${answer.text.slice(0, 300)}`);
  return answer;
}

export function listOf<Item>(length: number, make: (index: number) => Item): Item[] {
  return Array.from({ length }, (_, index) => make(index));
}

/** Runs `job` for each index, `width` at a time. */
export async function inParallel(
  count: number,
  width: number,
  job: (index: number) => Promise<unknown>,
): Promise<void> {
  let next = 0;
  const work = async (): Promise<void> => {
    while (next < count) await job(next++);
  };
  await Promise.all(listOf(width, work));
}

/** Sends a GET, and never reads the answer. */
export function askWithoutReading(server: ServerProcess, { headers }: Client, path: string): Socket {
  const socket = connect(Number(server.environment.TWINSEAL_HTTP_PORT), '127.0.0.1').pause();
  socket.on('error', () => undefined);
  socket.write(`GET ${path} HTTP/1.1\r\nhost: bench\r\nauthorization: ${headers.authorization}\r\n\r\n`);
  return socket;
}

/** Connects a new device, and returns the way to send its readings as fast as they are acknowledged. */
export async function deviceOf(server: ServerProcess, thingId: string) {
  const { bundle } = await server.register(thingId);
  return async (count: number, reading: (index: number) => JsonObject): Promise<void> => {
    const swarm = await Swarm.connect([bundle], { port: mqttPort(server), qos: 0, queueLimit: 256 });
    let sent = 0;
    swarm.onRoom = (member) => {
      while (sent < count && !member.end.full) swarm.report(member, reading(sent++));
    };
    swarm.members.forEach(swarm.onRoom);
    await until('the readings to be sent', () => sent === count, 1_800_000);
    await swarm.untilAcknowledged();
    swarm.close();
  };
}
