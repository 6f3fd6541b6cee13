import { ApiError } from '../../base/errors.ts';
import type { Json, JsonObject } from '../../base/json/json.ts';
import { quote } from '../../base/json/keys.ts';
import { type AckRequest, MAX_CORRELATION_ID_LENGTH } from '../../core/entities/command.ts';
import type { Channel, Cluster } from '../../storage/contract/cluster.ts';
import { Labels } from './labels.ts';

export const MAX_AWAITED_PER_USER = 1_000;

// Aliases, not interfaces, so that they count as JSON.
export type Ack = { status: number; payload?: Json; headers: JsonObject };
/** By label. */
export type Acks = Record<string, Ack>;

/** The thing or policy whose signal is acknowledged. */
export interface Entity {
  readonly group: 'things' | 'policies';
  readonly id: string;
}

export interface Waiter {
  /** Whose limit it counts against. */
  readonly name: string;
  readonly timeoutMs: number;
  /** Aborts when nobody waits any more. */
  readonly gone: AbortSignal;
}

const GIVEN: Channel<{ key: string; label: string; ack: Ack }> = { name: 'acknowledgements-v1' };

/** Ditto's custom acknowledgements. They are awaited on one server and given on any. */
export class Acknowledgements {
  readonly labels: Labels;
  readonly #cluster: Cluster;
  readonly #awaited = new Map<string, (label: string, ack: Ack) => void>();
  readonly #perUser = new Map<string, number>();

  constructor(cluster: Cluster) {
    this.#cluster = cluster;
    this.labels = new Labels(cluster);
    cluster.subscribe(GIVEN, ({ key, label, ack }) => this.#awaited.get(key)?.(label, ack));
  }

  /** The first for each label counts. One that nobody waits for is dropped. */
  give(entity: Entity, correlationId: string, label: string, ack: Ack): void {
    this.#cluster.publish(GIVEN, { key: keyOf(entity, correlationId), label, ack });
  }

  /** Runs `send`, and waits for the acknowledgements of what it sent. One that does not come is a 408. */
  async gather<Result>(
    entity: Entity,
    { labels, correlationId }: AckRequest,
    { name, timeoutMs, gone }: Waiter,
    send: () => Promise<Result>,
  ): Promise<[Result, Acks]> {
    const key = keyOf(entity, correlationId);
    this.#checkRoom(key, name, correlationId);
    const given = new Map<string, Ack>();
    let finish = (): void => {};
    const finished = new Promise<void>((resolve) => {
      finish = resolve;
    });
    const timer = setTimeout(finish, gone.aborted ? 0 : timeoutMs);
    gone.addEventListener('abort', finish);
    this.#count(name, 1);
    this.#awaited.set(key, (label, ack) => {
      if (labels.includes(label) && !given.has(label)) given.set(label, ack);
      if (given.size === labels.length) finish();
    });
    try {
      const result = await send();
      await finished;
      const acks = labels.map((label) => [
        label,
        given.get(label) ?? missing(label, correlationId, timeoutMs),
      ]);
      return [result, Object.fromEntries(acks)];
    } finally {
      clearTimeout(timer);
      gone.removeEventListener('abort', finish);
      this.#count(name, -1);
      this.#awaited.delete(key);
    }
  }

  #checkRoom(key: string, name: string, correlationId: string): void {
    if (this.#awaited.has(key)) {
      const message = `A request with the correlation id ${quote(correlationId)} awaits its acknowledgements.`;
      throw new ApiError(409, 'acknowledgement:request.duplicate.correlation-id', message);
    }
    if ((this.#perUser.get(name) ?? 0) >= MAX_AWAITED_PER_USER) {
      const message = `${MAX_AWAITED_PER_USER} of your requests already await acknowledgements.`;
      throw new ApiError(429, 'too.many.requests', message);
    }
  }

  #count(name: string, change: number): void {
    const count = (this.#perUser.get(name) ?? 0) + change;
    if (count > 0) this.#perUser.set(name, count);
    else this.#perUser.delete(name);
  }
}

export function ackOf(correlationId: string, status: number, payload?: Json, headers?: JsonObject): Ack {
  return {
    status,
    ...(payload !== undefined && { payload }),
    headers: { ...headers, 'correlation-id': correlationId, 'response-required': false },
  };
}

/** What an acknowledgement that did not come in time is stated as. */
export function missing(label: string, correlationId: string, timeoutMs: number): Ack {
  return ackOf(correlationId, 408, {
    status: 408,
    error: 'acknowledgement:request.timeout',
    message: `The acknowledgement ${quote(label)} did not come within ${timeoutMs} ms.`,
    description: 'The request itself was carried out. Check that a subscriber has declared the label.',
  });
}

/** The status of the only one; of several, 200 if all succeeded and else 424. */
export function statusOf(acks: Acks): number {
  const statuses = Object.values(acks).map(({ status }) => status);
  if (statuses.length === 1) return statuses[0] ?? 200;
  return statuses.every((status) => status < 300) ? 200 : 424;
}

/** Whether sending the signal again might get a better answer. */
export function isWorthRepeating(acks: Acks): boolean {
  return Object.values(acks).some(({ status }) => status === 408 || status >= 500);
}

function keyOf({ group, id }: Entity, correlationId: string): string {
  return `${group}/${id}/${correlationId.slice(0, MAX_CORRELATION_ID_LENGTH)}`;
}
