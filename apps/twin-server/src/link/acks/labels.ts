import { ApiError } from '../../base/errors.ts';
import { quote } from '../../base/json/keys.ts';
import type { Channel, Cluster } from '../../storage/contract/cluster.ts';

export interface Claim {
  /** Names a WebSocket. */
  readonly holder: string;
  readonly labels: readonly string[];
  /** The earlier of two claims stands. */
  readonly since: number;
}

interface Held {
  readonly claim: Claim;
  onLost(refusal: ApiError): void;
}

const CLAIMS: Channel<Claim> = { name: 'acknowledgement-labels-v1' };

/**
 * Keeps each label to one subscriber. Servers tell each other their claims and store none, so the labels
 * of a server that dies are free at once.
 */
export class Labels {
  /** Set by the feature of connections, whose labels start with their ids, to keep them even while closed. */
  isReserved = (_label: string): boolean => false;
  readonly #cluster: Cluster;
  readonly #held = new Map<string, Held>();

  constructor(cluster: Cluster) {
    this.#cluster = cluster;
    cluster.subscribe(CLAIMS, (claim) => this.#hear(claim));
  }

  /** Throws if a label is taken on this server, and calls `onLost` if on another. Returns the way to let go. */
  claim(claim: Claim, onLost: Held['onLost']): () => void {
    const unavailable = claim.labels.find((label) => this.#held.has(label) || this.isReserved(label));
    if (unavailable !== undefined) throw taken(unavailable);
    const held = { claim, onLost };
    this.#cluster.publish(CLAIMS, claim);
    for (const label of claim.labels) this.#held.set(label, held);
    return () => this.#release(held);
  }

  /** For now and then: a message between servers may have been lost, or a label reserved since it was claimed. */
  review(): void {
    for (const held of new Set(this.#held.values())) {
      const reserved = held.claim.labels.find(this.isReserved);
      if (reserved === undefined) this.#cluster.publish(CLAIMS, held.claim);
      else this.#takeAway(held, reserved);
    }
  }

  #hear(claim: Claim): void {
    for (const rival of this.#rivalsOf(claim)) {
      if (isEarlier(rival.claim, claim)) this.#cluster.publish(CLAIMS, rival.claim);
      else this.#takeAway(rival, claim.labels.find((label) => rival.claim.labels.includes(label)) ?? '');
    }
  }

  #rivalsOf({ holder, labels }: Claim): Held[] {
    const holders = new Set(labels.flatMap((label) => this.#held.get(label) ?? []));
    return [...holders].filter(({ claim }) => claim.holder !== holder);
  }

  #takeAway(held: Held, label: string): void {
    this.#release(held);
    held.onLost(taken(label));
  }

  #release(held: Held): void {
    for (const label of held.claim.labels) if (this.#held.get(label) === held) this.#held.delete(label);
  }
}

function isEarlier(one: Claim, other: Claim): boolean {
  return one.since === other.since ? one.holder < other.holder : one.since < other.since;
}

function taken(label: string): ApiError {
  return new ApiError(
    409,
    'acknowledgement:label.not.unique',
    `The acknowledgement ${quote(label)} belongs to another subscriber, or to a connection.`,
  );
}
