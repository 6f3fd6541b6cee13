import type { Outgoing, Receipt } from '../transports/transport.ts';

const MAX_THINGS = 10_000;

/**
 * Tells a receiver that rejects one thing, which must not hold up the others, from one that is out of order.
 * A thing counts as rejected when it is turned down, then another gets through, and then it is turned down again.
 */
export class Rejections {
  /** By thing: the round in which it was first turned down. */
  readonly #since = new Map<string, number>();
  #round = 0;
  #lastGoodRound = 0;

  /** Takes the receipts of one round, and refuses for good what was about a rejected thing. */
  judge(messages: readonly Outgoing[], receipts: readonly Receipt[]): Receipt[] {
    const [round, lastGoodRound] = [++this.#round, this.#lastGoodRound];
    return receipts.map((receipt, index) => {
      const { key = '', hasFixedAddress } = messages[index] ?? {};
      if (receipt.state === 'sent') {
        this.#lastGoodRound = round;
        if (this.#since.size > 0) this.#since.delete(key);
      }
      if (!receipt.isTurnedDown || hasFixedAddress !== false) return receipt;
      const since = this.#since.get(key) ?? round;
      if (this.#since.size < MAX_THINGS) this.#since.set(key, since);
      return lastGoodRound > since ? { ...receipt, state: 'refused' } : receipt;
    });
  }

  /** Whether the next round needs other things' messages to tell which it is. */
  needsOthers(unsent: readonly Outgoing[]): boolean {
    return unsent.every(({ key }) => this.#lastGoodRound <= (this.#since.get(key) ?? -1));
  }
}
