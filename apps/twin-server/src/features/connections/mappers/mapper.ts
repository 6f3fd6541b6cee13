import type { Json, JsonObject } from '../../../base/json/json.ts';
import type { Provenance } from '../../../core/twins/schemas.ts';
import type { Frame } from '../../../link/protocol/envelope.ts';
import type { Services } from '../../feature.ts';
import type { Fields } from '../definition/fields.ts';
import type { Context } from '../placeholders/values.ts';
import type { Connection } from '../schemas.ts';
import type { Incoming, Outgoing } from '../transports/transport.ts';

/** Something to be sent, as far as the connection's subjects may see it. */
export interface Told {
  readonly frame: Frame;
  /** What changed and its extra fields, in the shape of a thing. */
  readonly thing: () => JsonObject;
  /** Of a value that was written or reported. */
  readonly provenance?: Provenance | undefined;
}

/** A message before the target's address and headers are added. What it sets here wins. */
export type Draft = Pick<Outgoing, 'payload' | 'headers'> &
  Partial<Pick<Outgoing, 'address' | 'retain' | 'isLines'>>;

/** What a mapper gets if it sends of its own accord. Each server attaches it, to do its own partitions. */
export interface Attachment {
  readonly services: Services;
  readonly connection: Connection;
  /** True on the one server that reads the sources and has the last will. */
  readonly isOwner: boolean;
  /** Aborts when the connection is closed or changed, or the server stops. */
  readonly signal: AbortSignal;
  /** Sends through any outage, in order. False if `signal` aborted or a partition moved first. */
  send(messages: readonly Outgoing[]): Promise<boolean>;
  /** Calls `listener` each time that the connection has been made. */
  onConnect(listener: () => void): void;
}

/** Turns messages into frames of Ditto's protocol, or the other way, or both. */
export interface Mapper {
  /** Throws an ApiError for a message that it cannot read. */
  inbound?(message: Incoming, context: Context): Json[] | Promise<Json[]>;
  /** A refusal of its frames that is no fault. */
  readonly expectedStatus?: number;
  outbound?(told: Told): Draft[];
  /**
   * Set to get readings in place of twin events: each is a merge of the features' properties. They include
   * what a device sends late, which changes no twin.
   */
  readonly takesReadings?: boolean;
  /** Called for each target that uses the mapper. The connection's end waits for the promise. */
  attach?(attachment: Attachment): Promise<void>;
  /** A moment for last messages, before a connection that is up is closed. */
  leave?(isDeleted: boolean): Promise<void>;
  /** Throws an ApiError for a connection that it cannot work with. */
  check?(connection: Connection): void;
}

/** Throws an ApiError for options that it cannot use. It has no effect, since checks call it too. */
export type Engine = (options: Fields) => Mapper;
