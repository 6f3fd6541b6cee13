import { randomUUID } from 'node:crypto';
import { partitionOf } from '@twinseal/envelope';
import type { Channel } from '../../storage/contract/cluster.ts';
import type { Foundation } from '../../storage/foundation.ts';

/** An owner that is silent for this long is about to lose its partitions. */
const ANSWER_WITHIN_MS = 4000;

const requests: Channel<{ id: string; partition: number }> = { name: 'vault-catch-up-requests' };
const answers: Channel<string> = { name: 'vault-catch-up-answers' };

/** Makes sure that the server which holds a device's session has heard of a change to its key. */
export class Owners {
  readonly #cluster: Foundation['cluster'];
  readonly #waiting = new Map<string, () => void>();

  constructor({ cluster, vault, lifecycle }: Pick<Foundation, 'cluster' | 'vault' | 'lifecycle'>) {
    this.#cluster = cluster;
    cluster.subscribe(requests, ({ id, partition }) => {
      if (cluster.partitions.has(partition))
        vault.catchUp?.().then(() => cluster.publish(answers, id), lifecycle.onError);
    });
    cluster.subscribe(answers, (id) => this.#waiting.get(id)?.());
  }

  /** Resolves once the handle's owner has taken in all that the vault has committed, or has stayed silent. */
  async tell(handle: string): Promise<void> {
    const [id, partition] = [randomUUID(), partitionOf(handle)];
    if (this.#cluster.partitions.has(partition)) return;
    await new Promise<void>((resolve) => {
      this.#waiting.set(id, resolve);
      setTimeout(resolve, ANSWER_WITHIN_MS).unref();
      this.#cluster.publish(requests, { id, partition });
    });
    this.#waiting.delete(id);
  }
}
