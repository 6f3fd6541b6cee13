import { randomUUID } from 'node:crypto';
import { ApiError } from '../../base/errors.ts';
import type { Json, JsonObject } from '../../base/json/json.ts';
import type { Channel, Cluster } from '../../storage/contract/cluster.ts';
import type { Acks } from '../acks/acknowledgements.ts';

export const MAX_WAITING_PER_USER = 1_000;

export interface Reply {
  readonly status: number;
  readonly headers: JsonObject;
  readonly value?: Json | undefined;
  /** Set when the sender asked for no answer, and this only says that the signal was taken. */
  readonly unanswered?: true;
  /** Set if custom acknowledgements were requested. They are the answer then, with the reply among them. */
  readonly acks?: Acks;
}

/** The sender's side of a question: what a listener needs in order to answer it. */
export interface Exchange {
  readonly id: string;
  readonly timeoutMs: number;
}

const REPLIES: Channel<{ exchangeId: string; reply: Reply }> = { name: 'live-replies-v1' };

/** Questions that wait on this server for an answer from any server. The first answer wins. */
export class Exchanges {
  readonly #cluster: Cluster;
  readonly #waiting = new Map<string, (reply: Reply | undefined) => void>();
  readonly #perUser = new Map<string, number>();

  constructor(cluster: Cluster) {
    this.#cluster = cluster;
    cluster.subscribe(REPLIES, ({ exchangeId, reply }) => this.#waiting.get(exchangeId)?.(reply));
  }

  checkRoom(user: string): void {
    if ((this.#perUser.get(user) ?? 0) < MAX_WAITING_PER_USER) return;
    throw new ApiError(
      429,
      'too.many.requests',
      `${MAX_WAITING_PER_USER} of your messages already await an answer.`,
    );
  }

  /** Resolves with undefined when the time is up or the sender has gone. */
  ask(
    user: string,
    timeoutMs: number,
    gone: AbortSignal,
    put: (exchange: Exchange) => void,
  ): Promise<Reply | undefined> {
    this.checkRoom(user);
    return new Promise((resolve) => {
      const id = randomUUID();
      const giveUp = (): void => settle(undefined);
      const settle = (reply: Reply | undefined): void => {
        clearTimeout(timer);
        gone.removeEventListener('abort', giveUp);
        this.#waiting.delete(id);
        this.#perUser.set(user, (this.#perUser.get(user) ?? 1) - 1);
        resolve(reply);
      };
      const timer = setTimeout(giveUp, gone.aborted ? 0 : timeoutMs);
      gone.addEventListener('abort', giveUp);
      this.#waiting.set(id, settle);
      this.#perUser.set(user, (this.#perUser.get(user) ?? 0) + 1);
      put({ id, timeoutMs });
    });
  }

  answer(exchangeId: string, reply: Reply): void {
    this.#cluster.publish(REPLIES, { exchangeId, reply });
  }
}
