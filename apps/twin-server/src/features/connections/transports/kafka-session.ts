import {
  type BaseOptions,
  Consumer,
  compatibilityPartitioner,
  GenericError,
  type Message,
  ProduceAcks,
  Producer,
} from '@platformatic/kafka';
import { clock } from '../../../base/time/clock.ts';
import { MAX_TIMEOUT_MS } from '../../../core/entities/delivery.ts';
import { endpointOf } from '../definition/endpoint.ts';
import type { Connection } from '../schemas.ts';
import { bootstrapServersOf, MECHANISMS, parseAddress } from './kafka-settings.ts';
import {
  CONNECT_TIMEOUT_MS,
  type Incoming,
  MAX_IN_HAND,
  type Outgoing,
  type Receipt,
  SENT,
  type Session,
  type SessionOptions,
} from './transport.ts';

/** Half of what a broker takes in one batch unless told otherwise. */
const MAX_BATCH_BYTES = 512 * 1024;
const BYTES_AROUND_A_PAYLOAD = 512;
const CHECK_MS = 5000;
const FINAL_REFUSALS = ['MESSAGE_TOO_LARGE', 'RECORD_LIST_TOO_LARGE', 'INVALID_RECORD'];

export class KafkaSession implements Session {
  readonly ended: Promise<string>;
  readonly #options: BaseOptions;
  readonly #producer: Producer;
  #consumer: Consumer | undefined;
  #end: (reason: string) => void = () => {};
  #failure: Receipt | undefined;

  private constructor(connection: Connection, signal: AbortSignal) {
    this.#options = clientOptions(connection);
    this.#producer = new Producer({
      ...this.#options,
      acks: ProduceAcks.ALL,
      partitioner: compatibilityPartitioner,
    });
    this.ended = new Promise((resolve) => {
      this.#end = resolve;
    });
    // The client connects only when it has something to say, so nothing else would notice a dead broker.
    const check = setInterval(() => this.#greet().catch((error) => this.#fail(error)), CHECK_MS);
    const stop = (): void => this.#close('It was closed.');
    signal.addEventListener('abort', stop);
    void this.ended.then(() => {
      clearInterval(check);
      signal.removeEventListener('abort', stop);
    });
    if (signal.aborted) stop();
  }

  static async open(connection: Connection, { role, signal, receive }: SessionOptions): Promise<Session> {
    const session = new KafkaSession(connection, signal);
    const start = async (): Promise<void> => {
      await session.#greet();
      if (role === 'owner' && connection.sources.length > 0) await session.#subscribe(connection, receive);
    };
    await Promise.race([start().catch((error) => session.#fail(error)), session.ended]);
    if (session.#failure) throw new Error(await session.ended);
    return session;
  }

  async send(messages: readonly Outgoing[]): Promise<Receipt[]> {
    const receipts: Receipt[] = [];
    for (const batch of batchesOf(messages)) receipts.push(...(await this.#sendBatch(batch)));
    return receipts;
  }

  async #sendBatch(batch: readonly Outgoing[]): Promise<Receipt[]> {
    try {
      if (!this.#failure)
        await Promise.race([this.#producer.send({ messages: batch.map(recordOf) }), this.ended]);
    } catch (error) {
      const reason = FINAL_REFUSALS.find((id) => isKafkaError(error) && error.findBy('apiId', id));
      if (reason === undefined) this.#fail(error);
      else if (batch.length === 1) return [{ state: 'refused', reason }];
      else {
        // The broker refuses a batch as a whole, so halving finds the message at fault.
        const half = Math.ceil(batch.length / 2);
        return [
          ...(await this.#sendBatch(batch.slice(0, half))),
          ...(await this.#sendBatch(batch.slice(half))),
        ];
      }
    }
    return batch.map(() => this.#failure ?? SENT);
  }

  #greet(): Promise<unknown> {
    return this.#producer.listApis();
  }

  async #subscribe(
    { id, sources, specificConfig = {} }: Connection,
    receive: SessionOptions['receive'],
  ): Promise<void> {
    if (this.#failure) return;
    const connectedAt = clock.now();
    const { groupId = id, consumerOffsetReset } = specificConfig;
    const topics = [...new Set(sources.flatMap(({ addresses }) => addresses))];
    const timing = {
      sessionTimeout: 10_000,
      rebalanceTimeout: 15_000,
      heartbeatInterval: 1000,
      maxWaitTime: 500,
    };
    const consumer = new Consumer({ ...this.#options, ...timing, groupId, autocommit: false });
    this.#consumer = consumer;
    consumer.on('error', (error) => this.#fail(error));
    consumer.topics.trackAll(...topics);
    await consumer.metadata({ topics });
    await consumer.joinGroup({});
    if (consumerOffsetReset !== 'earliest') await startAtThePresent(consumer, topics);
    const stream = await consumer.consume({ topics, mode: 'committed', fallbackMode: 'earliest' });
    const read = async (): Promise<void> => {
      for await (const first of stream) {
        const batch: Message[] = [first];
        while (batch.length < MAX_IN_HAND && stream.readableLength > 0) batch.push(stream.read());
        if (this.#failure) return;
        const stored = await Promise.all(batch.map((message) => receive(incomingOf(message, connectedAt))));
        if (stored.includes(false))
          throw new Error('A message could not be stored, and is to be read again.');
        const lastOfEach = new Map(
          batch.map((message) => [`${message.topic}#${message.partition}`, message]),
        );
        await Promise.all([...lastOfEach.values()].map((message) => message.commit()));
      }
      throw new Error('The broker ended the subscription.');
    };
    read().catch((error) => this.#fail(error));
  }

  #fail(error: unknown): void {
    this.#close(rootCauseOf(error));
  }

  #close(reason: string): void {
    if (this.#failure) return;
    this.#failure = { state: 'failed', reason };
    const consumer = this.#consumer;
    this.#producer.close(true, () => undefined);
    // The first attempt fails if there is no broker to say goodbye to.
    consumer?.close(true, (error) => error && consumer.close(true, () => undefined));
    this.#end(reason);
  }
}

function clientOptions(connection: Connection): BaseOptions {
  const { login, tls } = endpointOf(connection);
  const asked = connection.specificConfig?.saslMechanism?.toUpperCase();
  return {
    clientId: connection.id,
    bootstrapBrokers: bootstrapServersOf(connection),
    autocreateTopics: true,
    connectTimeout: CONNECT_TIMEOUT_MS,
    retries: 3,
    retryDelay: 200,
    ...(tls && { tls, tlsServerName: true }),
    ...(login && { sasl: { mechanism: MECHANISMS.find((name) => name === asked) ?? 'PLAIN', ...login } }),
  };
}

/** Stores where a new group starts, or a restart before its first message would skip what came meanwhile. */
async function startAtThePresent(consumer: Consumer, topics: string[]): Promise<void> {
  const ends = await consumer.listOffsets({ topics });
  const committed = await consumer.listCommittedOffsets({ topics: consumer.assignments ?? [] });
  const offsets = (consumer.assignments ?? []).flatMap(({ topic, partitions }) =>
    partitions
      .filter((partition) => (committed.get(topic)?.[partition] ?? -1n) < 0n)
      .map((partition) => ({
        topic,
        partition,
        offset: ends.get(topic)?.[partition] ?? 0n,
        leaderEpoch: -1,
      })),
  );
  if (offsets.length > 0) await consumer.commit({ offsets });
}

function batchesOf(messages: readonly Outgoing[]): Outgoing[][] {
  const batches: Outgoing[][] = [];
  let room = 0;
  for (const message of messages) {
    const bytes = Buffer.byteLength(message.payload) + BYTES_AROUND_A_PAYLOAD;
    if (bytes > room) {
      batches.push([]);
      room = MAX_BATCH_BYTES;
    }
    batches.at(-1)?.push(message);
    room -= bytes;
  }
  return batches;
}

/** Without a key in the address, the thing's id is the key, which keeps its messages in one partition. */
function recordOf({ address, payload, headers, key: thingId }: Outgoing) {
  const { topic = address, key = thingId, partition } = parseAddress(address) ?? {};
  return {
    topic,
    key: Buffer.from(key),
    value: Buffer.from(payload),
    headers: new Map(Object.entries(headers).map(([name, value]) => [Buffer.from(name), Buffer.from(value)])),
    ...(partition !== undefined && { partition }),
  };
}

function incomingOf({ topic, key, value, headers, timestamp }: Message, connectedAt: number): Incoming {
  const all = {
    ...Object.fromEntries(
      [...headers].map(([name, text]) => [String(name).toLowerCase(), String(text ?? '')]),
    ),
    ...(key && { 'kafka.key': key.toString() }),
    'kafka.topic': topic,
    'kafka.timestamp': String(timestamp),
  };
  const hasWaited = timestamp < Math.max(connectedAt, clock.now() - MAX_TIMEOUT_MS);
  return { address: topic, payload: value ?? Buffer.alloc(0), headers: all, isRetained: false, hasWaited };
}

function isKafkaError(error: unknown): error is GenericError {
  return error instanceof Error && GenericError.isGenericError(error);
}

/** The client wraps an error once for each attempt and layer. */
function rootCauseOf(error: unknown): string {
  if (!(error instanceof Error)) return 'unknown cause';
  const inner: unknown = error instanceof AggregateError ? error.errors.findLast(Boolean) : error.cause;
  return inner ? rootCauseOf(inner) : error.message;
}
