import { PUBREC, PUBREL, shortPacket } from '../../../link/broker/mqtt.ts';
import { asQos, publishPacket } from './mqtt-packets.ts';
import { type Outgoing, type Receipt, SENT } from './transport.ts';

const MAX_IN_FLIGHT = 4000;
/** An MQTT 3 broker cannot say how many it takes, and Mosquitto drops those past 20 at this level. */
const MAX_IN_FLIGHT_AT_QOS_2 = 10;
const FIRST_REFUSAL = 0x80;
/** MQTT 5's reasons that are about the message itself. */
const FINAL_REFUSALS = new Map([
  [0x90, 'The broker does not take its topic.'],
  [0x99, 'The broker does not take its payload.'],
]);
const NOT_AUTHORIZED = 0x87;

/** What an MQTT 5 broker announces. */
export interface Limits {
  readonly receiveMaximum?: number;
  readonly maximumPacketSize?: number;
  readonly maximumQoS?: number;
}

interface Batch {
  readonly messages: readonly Outgoing[];
  readonly receipts: Receipt[];
  readonly resolve: (receipts: Receipt[]) => void;
  started: number;
  unsettled: number;
}

type Write = (bytes: Buffer, done?: (error?: Error | null) => void) => void;

/** The messages of a session that wait to be published, and those that the broker has yet to confirm. */
export class PublishWindow {
  limits: Limits = {};
  /** Rises with each message that is settled. */
  progress = 0;
  readonly #isVersion5: boolean;
  readonly #write: Write;
  /** Oldest first. */
  readonly #batches = new Set<Batch>();
  readonly #inFlight = new Map<number, { readonly batch: Batch; readonly index: number }>();
  #lastId = 0;

  constructor(isVersion5: boolean, write: Write) {
    this.#isVersion5 = isVersion5;
    this.#write = write;
  }

  get isBusy(): boolean {
    return this.#batches.size > 0;
  }

  /** A packet id that no message has. */
  nextId(): number {
    do this.#lastId = (this.#lastId % 0xffff) + 1;
    while (this.#inFlight.has(this.#lastId));
    return this.#lastId;
  }

  async send(messages: readonly Outgoing[]): Promise<Receipt[]> {
    if (messages.length === 0) return [];
    return new Promise((resolve) => {
      this.#batches.add({ messages, receipts: [], resolve, started: 0, unsettled: messages.length });
      this.fill();
    });
  }

  /** Publishes as many as there is room for, in one write. */
  fill(): void {
    const packets: Buffer[] = [];
    const unconfirmed: [Batch, number][] = [];
    for (const batch of this.#batches) {
      while (this.#start(batch, packets, unconfirmed));
      if (batch.started < batch.messages.length) break;
    }
    if (packets.length === 0) return;
    this.#write(Buffer.concat(packets), (error) => {
      if (!error) for (const [batch, index] of unconfirmed) this.#settle(batch, index, SENT);
    });
  }

  /** Takes a PUBACK, a PUBREC or a PUBCOMP. */
  confirm(type: number, id: number, reason: number): void {
    const flight = this.#inFlight.get(id);
    if (flight === undefined) return;
    if (type === PUBREC && reason < FIRST_REFUSAL) {
      this.#write(shortPacket(PUBREL, id));
      return;
    }
    this.#inFlight.delete(id);
    this.#settle(flight.batch, flight.index, reason < FIRST_REFUSAL ? SENT : refusalOf(reason));
  }

  /** Gives `failure` for every message that is not settled. */
  abandon(failure: Receipt): void {
    for (const { messages, receipts, resolve } of this.#batches)
      resolve(messages.map((_, index) => receipts[index] ?? failure));
    this.#batches.clear();
    this.#inFlight.clear();
  }

  /** False if the batch has no further message, or there is no room for it. */
  #start(batch: Batch, packets: Buffer[], unconfirmed: [Batch, number][]): boolean {
    const index = batch.started;
    const message = batch.messages[index];
    if (message === undefined) return false;
    const { receiveMaximum, maximumPacketSize, maximumQoS = 2 } = this.limits;
    const qos = Math.min(asQos(message.headers['mqtt.qos'] ?? message.qos), maximumQoS);
    if (this.#inFlight.size >= (receiveMaximum ?? (qos === 2 ? MAX_IN_FLIGHT_AT_QOS_2 : MAX_IN_FLIGHT)))
      return false;
    batch.started++;
    const id = this.nextId();
    const packet = publishPacket(message, qos, id, this.#isVersion5);
    if (maximumPacketSize && packet.length > maximumPacketSize) {
      this.#settle(batch, index, {
        state: 'refused',
        reason: `The broker takes at most ${maximumPacketSize} bytes.`,
      });
      return true;
    }
    packets.push(packet);
    if (qos === 0) unconfirmed.push([batch, index]);
    else this.#inFlight.set(id, { batch, index });
    return true;
  }

  #settle(batch: Batch, index: number, receipt: Receipt): void {
    this.progress++;
    batch.receipts[index] = receipt;
    if (--batch.unsettled > 0) return;
    this.#batches.delete(batch);
    batch.resolve(batch.receipts);
  }
}

function refusalOf(code: number): Receipt {
  const reason = FINAL_REFUSALS.get(code);
  if (reason) return { state: 'refused', reason };
  const why = code === NOT_AUTHORIZED ? 'this login may not publish there' : `reason ${code}`;
  return { state: 'failed', isTurnedDown: code === NOT_AUTHORIZED, reason: `The broker refused it: ${why}.` };
}
