import { quote } from '../../../base/json/keys.ts';
import { textOf } from '../../../link/live/headers.ts';
import type { Mapper, Told } from '../mappers/mapper.ts';
import { compileHeaders, Template } from '../placeholders/template.ts';
import { type Context, entityIdIn, OF_SIGNAL } from '../placeholders/values.ts';
import type { Target } from '../schemas.ts';
import type { Outgoing, Receipt } from '../transports/transport.ts';
import { backOff } from './backoff.ts';
import type { Place } from './monitor.ts';
import { Rejections } from './rejections.ts';
import type { Surroundings } from './surroundings.ts';

/** Of messages that are tried once. Past it they are dropped, since nothing makes their senders wait. */
const MAX_UNSENT = 1000;
const LOGGED_PER_BATCH = 10;

/** The way out for a target or for replies: it addresses messages, sends them, and counts how that went. */
export class Outlet {
  readonly place: Place;
  /** Why the last attempt failed, until one succeeds. */
  problem: string | undefined;
  /** Called when a message that was meant to outlast any outage is dropped. */
  onLoss: () => void = () => {};
  readonly #around: Surroundings;
  readonly #address: Template;
  readonly #headersOf: ((context: Context) => Record<string, string>) | undefined;
  readonly #qos: number | undefined;
  readonly #rejections = new Rejections();
  #unsent = 0;
  #failures = 0;

  constructor(
    around: Surroundings,
    to: Pick<Target, 'address' | 'headerMapping' | 'qos'>,
    shownAddress: string,
  ) {
    this.place = { direction: 'outbound', address: shownAddress };
    this.#around = around;
    this.#address = new Template(to.address, OF_SIGNAL, around.transport.escape);
    const mapping = Object.entries(to.headerMapping).filter(([name, text]) => !passesTypeOn(name, text));
    this.#headersOf = mapping.length > 0 ? compileHeaders(Object.fromEntries(mapping), OF_SIGNAL) : undefined;
    this.#qos = to.qos;
  }

  get hasFixedAddress(): boolean {
    return this.#address.isFixed;
  }

  /** As in Ditto, there is no message if a placeholder in the address has no value. */
  compose(told: Told, mapper: Mapper, more?: Partial<Context>): Outgoing[] {
    const { connection, transport, monitor } = this.#around;
    const { topic, path, value, headers } = told.frame;
    const context = { connectionId: connection.id, topic, path, value, headers, thing: told.thing, ...more };
    const key = entityIdIn(topic);
    const messages: Outgoing[] = [];
    for (const draft of mapper.outbound?.(told) ?? []) {
      const address = draft.address ?? this.#address.resolve(context);
      if (address === undefined) continue;
      const fault = transport.faultIn(address);
      if (fault !== undefined) {
        const subject = { thingId: key, correlationId: textOf(headers['correlation-id']) };
        monitor.fail(this.place, 'dropped', `Dropped: its address ${fault}.`, subject);
        this.onLoss();
        continue;
      }
      messages.push({
        address,
        payload: draft.payload,
        headers: this.#headersOf ? { ...draft.headers, ...this.#headersOf(context) } : draft.headers,
        key,
        qos: this.#qos,
        retain: draft.retain,
        isLines: draft.isLines,
        hasFixedAddress: this.hasFixedAddress,
      });
    }
    return messages;
  }

  /**
   * Sends through any outage. False if the connection was closed, or a partition moved, before all were sent.
   * False too if all that is left was turned down: offered again with newer messages, it shows whether all are.
   */
  async deliver(messages: readonly Outgoing[]): Promise<boolean> {
    const { line, signal, services } = this.#around;
    const { cluster } = services;
    const { partitions } = cluster;
    for (let unsent = messages; unsent.length > 0; ) {
      const session = await line.ready();
      await cluster.doubt;
      // The new owner of a thing may have sent newer messages already.
      if (session === undefined || cluster.partitions !== partitions) return false;
      const receipts = this.#rejections.judge(unsent, await session.send(unsent));
      if (!signal.aborted) this.#book(unsent, receipts);
      if (receipts.some(({ state }) => state === 'refused')) this.onLoss();
      unsent = stillToSend(unsent, receipts);
      if (unsent.length === 0 || receipts.some(({ state }) => state === 'sent')) this.#failures = 0;
      if (unsent.length === 0) break;
      await backOff(this.#failures++, signal);
      if (this.#rejections.needsOthers(unsent)) return false;
    }
    return true;
  }

  /** One attempt, for what would be stale after an outage. */
  async attempt(messages: readonly Outgoing[]): Promise<Receipt[]> {
    const { session } = this.#around.line;
    const reason = session ? 'Too many messages are waiting.' : 'Not connected.';
    const hasRoom = session !== undefined && this.#unsent < MAX_UNSENT;
    this.#unsent += messages.length;
    const receipts = hasRoom
      ? await session.send(messages)
      : messages.map((): Receipt => ({ state: 'refused', reason }));
    this.#unsent -= messages.length;
    this.#book(messages, receipts);
    return receipts;
  }

  #book(messages: readonly Outgoing[], receipts: readonly Receipt[]): void {
    const { monitor } = this.#around;
    for (const [index, receipt] of receipts.entries()) messages[index]?.onReceipt?.(receipt);
    const subjectAt = (index: number) => ({
      thingId: messages[index]?.key,
      correlationId: messages[index]?.headers['correlation-id'],
    });
    const countOf = (wanted: Receipt['state']): number =>
      receipts.filter(({ state }) => state === wanted).length;
    monitor.count(this.place, 'published', countOf('sent'));
    for (const state of ['refused', 'failed'] as const) {
      const first = receipts.findIndex((receipt) => receipt.state === state);
      const text = `${state === 'refused' ? 'Dropped' : 'Not sent'}: ${receipts[first]?.reason}`;
      if (first >= 0)
        monitor.fail(
          this.place,
          'published',
          text,
          subjectAt(first),
          state === 'refused' ? countOf(state) : 1,
        );
      if (state === 'failed') this.problem = first < 0 ? undefined : text;
    }
    if (!monitor.isVerbose) return;
    for (let index = Math.max(0, receipts.length - LOGGED_PER_BATCH); index < receipts.length; index++) {
      const subject = subjectAt(index);
      if (receipts[index]?.state === 'sent')
        monitor.note(
          this.place,
          'published',
          `Sent a message about ${quote(subject.thingId ?? '')}.`,
          subject,
        );
    }
  }
}

/** As in Ditto, that gives the type of the payload, which the mapper sets, and not that of the change in it. */
function passesTypeOn(name: string, text: string): boolean {
  return name === 'content-type' && text.replaceAll(' ', '') === '{{header:content-type}}';
}

/** Those that failed, and all that follow one of them for the same thing, so that its last message stays last. */
function stillToSend(messages: readonly Outgoing[], receipts: readonly Receipt[]): Outgoing[] {
  const held = new Set<string>();
  return messages.filter(({ key }, index) => {
    const state = receipts[index]?.state;
    if (state === 'failed') held.add(key);
    return state !== 'refused' && held.has(key);
  });
}
