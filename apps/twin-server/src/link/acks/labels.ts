import { ApiError } from '../../base/errors.ts';
import { quote } from '../../base/json/keys.ts';
import type { Channel, Cluster } from '../../storage/contract/cluster.ts';

export interface Claim {
  /** A WebSocket, or a connection, which claims its labels on every server. */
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
  readonly #cluster: Cluster;
  readonly #held = new Map<string, Held>();

  constructor(cluster: Cluster) {
    this.#cluster = cluster;
    cluster.subscribe(CLAIMS, (claim) => this.#hear(claim));
  }

  /** Throws if a label is taken on this server, and calls `onLost` if on another. Returns the way to let go. */
  claim(claim: Claim, onLost: Held['onLost']): () => void {
    const stands = this.#rivalsOf(claim).find((rival) => rival.claim.since <= claim.since);
    if (stands) throw taken(claim, stands.claim);
    const held = { claim, onLost };
    this.#cluster.publish(CLAIMS, claim);
    for (const label of claim.labels) this.#held.set(label, held);
    return () => this.#release(held);
  }

  /** A message between servers may be lost, so claims are stated again now and then. */
  repeat(): void {
    for (const { claim } of new Set(this.#held.values())) this.#cluster.publish(CLAIMS, claim);
  }

  #hear(claim: Claim): void {
    for (const rival of this.#rivalsOf(claim)) {
      if (isEarlier(rival.claim, claim)) {
        this.#cluster.publish(CLAIMS, rival.claim);
      } else {
        this.#release(rival);
        rival.onLost(taken(rival.claim, claim));
      }
    }
  }

  #rivalsOf({ holder, labels }: Claim): Held[] {
    const holders = new Set(labels.flatMap((label) => this.#held.get(label) ?? []));
    return [...holders].filter(({ claim }) => claim.holder !== holder);
  }

  #release(held: Held): void {
    for (const label of held.claim.labels) if (this.#held.get(label) === held) this.#held.delete(label);
  }
}

function isEarlier(one: Claim, other: Claim): boolean {
  return one.since === other.since ? one.holder < other.holder : one.since < other.since;
}

function taken(lost: Claim, standing: Claim): ApiError {
  const label = lost.labels.find((name) => standing.labels.includes(name)) ?? '';
  return new ApiError(
    409,
    'acknowledgement:label.not.unique',
    `Another subscriber has declared the acknowledgement ${quote(label)}.`,
  );
}
