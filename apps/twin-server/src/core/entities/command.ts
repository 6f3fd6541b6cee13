import { cut } from '../../base/cut.ts';
import { ApiError } from '../../base/errors.ts';
import type { Json } from '../../base/json/json.ts';
import type { Path } from '../../base/json/pointer.ts';
import type { Actor } from './actor.ts';
import { type Headers, parseInstant } from './headers.ts';

export const MAX_CORRELATION_ID_LENGTH = 256;
const CONNECTION = 'connection:';
/** The header in which a connection's source says when the values that it writes were measured. */
export const TAKEN_AT = 'twinseal-taken-at';

export type { Headers };

/** The custom acknowledgements that the sender of a signal waits for. */
export interface AckRequest {
  readonly labels: readonly string[];
  readonly correlationId: string;
  /** As the sender wrote it, such as `3s`. */
  readonly timeout?: string;
}

/** A request on a thing or a policy, as HTTP and the WebSocket protocol both state it. */
export interface DittoCommand {
  readonly actor: Actor;
  /** `CREATE` is a `PUT` of the whole entity that fails with 409 if it exists. */
  readonly method: 'GET' | 'PUT' | 'CREATE' | 'PATCH' | 'DELETE';
  readonly id: string;
  readonly path: Path;
  readonly value?: Json | undefined;
  readonly headers: Headers;
  /** A field selector, for `GET`. */
  readonly fields?: string | undefined;
  /** Names the connection, for the event's `cause`. */
  readonly origin?: string;
  readonly acks?: AckRequest;
  /** Those of its headers that its event is to carry. */
  readonly keptHeaders?: Readonly<Record<string, string>>;
}

/** Who made a write, for its event. */
export interface Cause {
  readonly subject: string;
  readonly correlationId?: string;
  /** The connection that it came over, which does not get its own events. */
  readonly origin?: string;
  readonly acks?: AckRequest;
  readonly headers?: Readonly<Record<string, string>>;
  /** Unix time in ms, as the sender gave it. */
  readonly takenAt?: number;
}

export interface Outcome {
  readonly status: 200 | 201 | 204 | 304;
  readonly value?: Json | undefined;
  readonly etag?: string | undefined;
  readonly revision: number;
  /** Further headers of the answer, such as `ditto-metadata`. */
  readonly headers?: Readonly<Record<string, string>>;
}

export function causeOf({ actor, headers, origin, acks, keptHeaders }: DittoCommand): Cause {
  const correlationId = cut(headers['correlation-id'] ?? '', MAX_CORRELATION_ID_LENGTH);
  const takenAt = origin?.startsWith(CONNECTION) && parseInstant(headers[TAKEN_AT] ?? '');
  return {
    subject: actor.subject,
    ...(correlationId && { correlationId }),
    ...(origin && { origin }),
    ...(takenAt && { takenAt }),
    ...(acks && { acks }),
    ...(keptHeaders && { headers: keptHeaders }),
  };
}

/** The `origin` of what comes in through a source of this connection. */
export function connectionOrigin(connectionId: string): string {
  return CONNECTION + connectionId;
}

export function connectionOf({ origin }: Cause): string | undefined {
  return origin?.startsWith(CONNECTION) ? origin.slice(CONNECTION.length) : undefined;
}

export function missingBody(): ApiError {
  return new ApiError(400, 'json.format.invalid', 'The request needs a JSON body.');
}
