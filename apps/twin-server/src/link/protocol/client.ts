import type { BaseLogger } from 'pino';
import type { Core } from '../../core/core.ts';
import type { Principal } from '../../core/identity/principal.ts';
import type { Store } from '../../storage/contract/collection.ts';
import type { Acknowledgements } from '../acks/acknowledgements.ts';
import type { LiveChannel } from '../live/live.ts';
import type { Questions } from './questions.ts';

/** What the server offers to anyone who speaks Ditto's protocol. */
export interface Services extends Pick<Core, 'things' | 'policies'> {
  readonly data: Store;
  readonly log: Pick<BaseLogger, 'error'>;
  readonly live: LiveChannel;
  readonly acks: Acknowledgements;
}

/** Who speaks it: a WebSocket, or a source of a connection. */
export interface Client {
  readonly principal: Principal;
  /** Marks what this client causes, so that it is not told about it. */
  readonly origin: string;
  /** The custom acknowledgements that it has declared. */
  readonly labels?: readonly string[];
  /** Set if it shares them with other clients. */
  readonly questions?: Questions;
  readonly peer: {
    /** Aborts when nobody waits for answers any more. */
    readonly gone: AbortSignal;
    /** Counts a command as in hand until it settles. */
    hold<Result>(work: Promise<Result>): Promise<Result>;
  };
}
