import type { Connection } from '../schemas.ts';

/** A message on its way out. */
export interface Outgoing {
  readonly address: string;
  readonly payload: string | Buffer;
  readonly headers: Readonly<Record<string, string>>;
  /** Messages with one key stay in order. It is the id of their thing. */
  readonly key: string;
  /** For MQTT. */
  readonly qos?: number | undefined;
  readonly retain?: boolean | undefined;
  /** Set if the payload is lines of text, which may share an HTTP request with those of other messages. */
  readonly isLines?: boolean | undefined;
  /** Set if the address is the same for every message, so that none is turned down for its own address. */
  readonly hasFixedAddress?: boolean;
  /** Hears how each attempt ended. */
  onReceipt?(receipt: Receipt): void;
}

/** `failed` is worth another try, and `refused` is not. */
export interface Receipt {
  readonly state: 'sent' | 'refused' | 'failed';
  /** Set if it failed with an answer that may be about this message's address alone. */
  readonly isTurnedDown?: boolean;
  /** Holds no secret. */
  readonly reason?: string;
  /** What an HTTP server answered. */
  readonly answer?: {
    readonly status: number;
    readonly contentType: string | undefined;
    readonly body: Buffer;
  };
}

export const SENT: Receipt = { state: 'sent' };

export interface Incoming {
  readonly address: string;
  readonly payload: Buffer;
  /** By their lower-case names. */
  readonly headers: Readonly<Record<string, string>>;
  /** Set if the broker kept it from earlier, and sends it to everyone who subscribes. */
  readonly isRetained: boolean;
  /** Set if it may have been sent before this session began, or long ago. It may have been read before, then. */
  readonly hasWaited: boolean;
}

export const MAX_PAYLOAD_BYTES = 512 * 1024;
/** A session reads no further while this many messages are not settled. */
export const MAX_IN_HAND = 256;
export const CONNECT_TIMEOUT_MS = 10_000;
export const SEND_TIMEOUT_MS = 30_000;

export interface SessionOptions {
  /** One server is the `owner`, and reads the sources. A `helper` only sends. A `trial` leaves no trace. */
  readonly role: 'owner' | 'helper' | 'trial';
  /** Ends the session, or the attempt to open it. */
  readonly signal: AbortSignal;
  /** Never rejects. False asks for the message to be delivered again. */
  receive(message: Incoming): Promise<boolean>;
}

/** One stretch of being connected. After a failure it is thrown away, and a new one is opened. */
export interface Session {
  /** Resolves with the reason when it has failed or was ended. */
  readonly ended: Promise<string>;
  /** Never rejects. It has a receipt for each message, in their order. */
  send(messages: readonly Outgoing[]): Promise<Receipt[]>;
  /** Tells a broker that keeps subscriptions between sessions that these are no longer wanted. */
  unsubscribe?(addresses: string[]): Promise<unknown>;
}

/** A type of connection. */
export interface Transport {
  /** Throws for what this type cannot do. */
  check(connection: Connection): void;
  /** Makes a placeholder's value safe inside an address. */
  escape(value: string): string;
  /** Undefined if a message can be sent to the address. */
  faultIn(address: string): string | undefined;
  /** Whether a source's address takes a message that came to `address`. */
  covers(sourceAddress: string, address: string): boolean;
  /** Rejects with an error whose message can be shown. */
  open(connection: Connection, options: SessionOptions): Promise<Session>;
}

/** `encodeURIComponent`, which alone would throw at half a character. */
export function percentEncoded(text: string): string {
  return encodeURIComponent(text.replace(/\p{Cs}/gu, '\ufffd'));
}

const IN_WORDS = new Map([
  ['ECONNREFUSED', 'Nothing listens at that address and port.'],
  ['ECONNRESET', 'The other end hung up.'],
  ['ENOTFOUND', 'No host has that name.'],
  ['EAI_AGAIN', "The host's name could not be looked up."],
  ['EHOSTUNREACH', 'The host cannot be reached.'],
  ['ETIMEDOUT', 'The host did not answer.'],
]);

/** It goes by the code where there is one, since a message may quote what was sent. */
export function reasonOf(error: unknown): string {
  if (!(error instanceof Error)) return 'unknown cause';
  return 'code' in error && typeof error.code === 'string'
    ? (IN_WORDS.get(error.code) ?? error.code)
    : error.message;
}
