import { hash } from 'node:crypto';
import { sameJson } from '../../../base/json/merge.ts';
import { clock } from '../../../base/time/clock.ts';
import { allowedSilence } from '../../../core/devices/link-status.ts';
import type { Reader, Store } from '../../../storage/contract/collection.ts';
import type { Outgoing } from '../transports/transport.ts';
import { messagesOf, standIn } from './discovery.ts';
import { exposed } from './exposed.ts';
import { type Retained, retainedTopics } from './record.ts';
import type { Setup } from './setup.ts';
import { isConfig } from './topics.ts';

/** How long a removal waits for Home Assistant's next start, to be told to it again. */
const WITHDRAWN_MS = 30 * 86_400_000;
const NOTHING: Retained = { topics: [], withdrawn: {} };

/** What the broker has been sent about a thing since it last connected. */
interface Sent {
  /** By topic, the payload or its digest. */
  readonly payloads: ReadonlyMap<string, string>;
  /** When the device counts as offline unless it is heard from. */
  readonly silentAt: number;
}

/** The way from what the broker has about a thing to what it should have. */
interface Step {
  readonly thingId: string;
  readonly messages: Outgoing[];
  readonly sent: Sent;
  /** The record while the messages are under way and after, each only if it differs from the stored one. */
  readonly during: Retained | undefined;
  readonly after: Retained | undefined;
}

export function retained(key: string, address: string, payload: string): Outgoing {
  return { key, address, payload, headers: {}, qos: 1, retain: true };
}

/** Makes the broker's retained messages say what things are like now. It sends states, and no history. */
export class Mirror {
  readonly #data: Store;
  readonly #setup: Setup;
  readonly #send: (messages: readonly Outgoing[]) => Promise<boolean>;
  readonly #sent = new Map<string, Sent>();

  constructor(data: Store, setup: Setup, send: (messages: readonly Outgoing[]) => Promise<boolean>) {
    this.#data = data;
    this.#setup = setup;
    this.#send = send;
  }

  /** After this, everything is sent anew. */
  forgetSent(): void {
    this.#sent.clear();
  }

  /** The devices that were online, and have been silent for too long since. */
  silent(now: number): string[] {
    const thingIds: string[] = [];
    for (const [thingId, { silentAt }] of this.#sent) if (silentAt < now) thingIds.push(thingId);
    return thingIds;
  }

  /** With `retells`, removals that Home Assistant may have missed are repeated. False if not all was sent. */
  async update(thingIds: readonly string[], retells: boolean): Promise<boolean> {
    const now = clock.now();
    const steps = await this.#data.read((reader) =>
      thingIds.map((id) => this.#step(reader, id, now, retells)),
    );
    await this.#store(steps, 'during');
    if (!(await this.#send(steps.flatMap(({ messages }) => messages)))) return false;
    await this.#store(steps, 'after');
    for (const { thingId, sent } of steps) {
      if (sent.payloads.size > 0) this.#sent.set(thingId, sent);
      else this.#sent.delete(thingId);
    }
    return true;
  }

  /** Takes back all that this server has published. */
  clear(): Promise<boolean> {
    return this.#send(
      [...this.#sent].flatMap(([thingId, { payloads }]) => clearing(thingId, [...payloads.keys()])),
    );
  }

  #step(reader: Reader, thingId: string, now: number, retells: boolean): Step {
    const { wanted, silentAt } = this.#wanted(reader, thingId, now);
    const stored = reader.get(retainedTopics, this.#keyOf(thingId)) ?? NOTHING;
    const topics = [...wanted.keys()];
    const gone = stored.topics.filter((topic) => !wanted.has(topic));
    const withdrawn = Object.entries(stored.withdrawn).filter(
      ([topic, at]) => !wanted.has(topic) && at > now - WITHDRAWN_MS,
    );
    const newlyWithdrawn = gone.filter(isConfig).map((topic): [string, number] => [topic, now]);

    const messages = clearing(thingId, gone);
    for (const [topic] of retells ? [...withdrawn, ...newlyWithdrawn] : [])
      messages.push(
        { ...retained(thingId, topic, standIn(topic)), retain: false },
        retained(thingId, topic, ''),
      );
    const before = this.#sent.get(thingId)?.payloads;
    const payloads = new Map<string, string>();
    for (const [topic, payload] of wanted) {
      payloads.set(topic, isConfig(topic) ? hash('sha1', payload, 'base64') : payload);
      if (before?.get(topic) !== payloads.get(topic)) messages.push(retained(thingId, topic, payload));
    }

    const all = [...new Set([...stored.topics, ...topics])];
    const during = all.length > stored.topics.length ? { ...stored, topics: all } : undefined;
    const after = { topics, withdrawn: retells ? {} : Object.fromEntries([...withdrawn, ...newlyWithdrawn]) };
    const isStored = gone.length === 0 && sameJson(after.withdrawn, stored.withdrawn);
    return { thingId, messages, sent: { payloads, silentAt }, during, after: isStored ? undefined : after };
  }

  #wanted(reader: Reader, thingId: string, now: number): { wanted: Map<string, string>; silentAt: number } {
    const { visible, entities = [] } = exposed(reader, this.#setup, thingId) ?? {};
    if (visible === undefined || entities.length === 0) return { wanted: new Map(), silentAt: Infinity };
    const status = visible.status(now);
    const isHeard = status === 'online' || status === 'asleep';
    return {
      wanted: messagesOf(visible, entities, this.#setup, isHeard || status === 'no-device'),
      silentAt: isHeard ? (visible.twin.lastSeen ?? now) + allowedSilence(visible.link) : Infinity,
    };
  }

  async #store(steps: readonly Step[], stage: 'during' | 'after'): Promise<void> {
    if (!steps.some((step) => step[stage])) return;
    await this.#data.transact((transaction) => {
      for (const { thingId, [stage]: record } of steps) {
        if (record === undefined) continue;
        const isEmpty = record.topics.length + Object.keys(record.withdrawn).length === 0;
        transaction.write(retainedTopics, this.#keyOf(thingId), isEmpty ? null : record);
      }
    });
  }

  #keyOf(thingId: string): string {
    return `${thingId}/${this.#setup.connectionId}`;
  }
}

/** Discovery topics go first, so that no entity is left to read an empty state. */
function clearing(thingId: string, topics: readonly string[]): Outgoing[] {
  const ordered = [...topics.filter(isConfig), ...topics.filter((topic) => !isConfig(topic))];
  return ordered.map((topic) => retained(thingId, topic, ''));
}
