import { partitionOf, settle } from '@twinseal/envelope';
import type { SecurityEvents } from '../../core/events/events.ts';
import { applyReading, type Reading, type ReadingOutcome, touchThing } from '../../core/twins/readings.ts';
import { findThing } from '../../core/twins/record.ts';
import type { Transaction } from '../../storage/contract/collection.ts';
import type { Foundation } from '../../storage/foundation.ts';

const MAX_STEPS_PER_TRANSACTION = 500;
/** About a quarter of a second of work. Beyond it the transport stops reading. */
const BUSY_ABOVE = 4000;

export interface Sender {
  readonly thingId: string;
  readonly handle: string;
}

/** One thing to write for a device. `run` may be called again; `done` or `failed` is called once. */
interface Step<Result> {
  readonly sender: Sender;
  run(transaction: Transaction): Result;
  done?(result: Result): void;
  failed?(error: unknown): void;
}

type Attempt = { readonly result: unknown } | { readonly error: unknown };

/**
 * Commits what devices send, in the order it arrived and only while this server owns their
 * partition. Steps share a transaction, which saves a promise and a queue entry for each reading.
 */
export class Intake {
  /** Readings since the start, by what became of them. */
  readonly readings = { applied: 0, duplicate: 0, denied: 0, invalid: 0, 'no-thing': 0 };
  readonly #parts: Pick<Foundation, 'data' | 'cluster'>;
  readonly #events: Pick<SecurityEvents, 'report'>;
  readonly #onFailure: (error: unknown) => void;
  /** The steps of a transaction that has not run yet, and so can take more. */
  #open: Step<unknown>[] | undefined;
  #waiting = 0;
  #onLeftOut: ((sender: Sender, reason: string) => void) | undefined;

  constructor(
    parts: Pick<Foundation, 'data' | 'cluster'>,
    events: Pick<SecurityEvents, 'report'>,
    onFailure: (error: unknown) => void,
  ) {
    this.#parts = parts;
    this.#events = events;
    this.#onFailure = onFailure;
  }

  get busy(): boolean {
    return this.#waiting + this.#parts.data.backlog > BUSY_ABOVE;
  }

  /** Calls `listener` for a reading that is settled and not stored, before it is acknowledged. */
  onLeftOut(listener: (sender: Sender, reason: string) => void): void {
    this.#onLeftOut = listener;
  }

  /** A reading that fails to commit leaves the ledger as it was, so no acknowledgement can cover it. */
  reading(sender: Sender, reading: Reading): void {
    this.add({
      sender,
      run: (transaction) => applyReading(transaction, sender.thingId, reading),
      done: (outcome) => this.account(sender, outcome),
    });
  }

  /** Resolves, once every earlier reading is on disk, with the first sequence that is not settled. */
  settle(sender: Sender, boot: string, floor: number): Promise<number> {
    return this.commit(sender, (transaction) => {
      const ledger = findThing(transaction, sender.thingId)?.ledger ?? undefined;
      const { cursor, lost } = settle(ledger, boot, floor);
      return lost > 0
        ? touchThing(transaction, sender.thingId, { boot, floor })
        : { lost, next: cursor.next };
    }).then(({ lost, next }) => {
      this.reportLost(sender, lost);
      return next;
    });
  }

  commit<Result>(sender: Sender, run: (transaction: Transaction) => Result): Promise<Result> {
    return new Promise((done, failed) => this.add<Result>({ sender, run, done, failed }));
  }

  add<Result>(step: Step<Result>): void {
    this.#waiting++;
    if (this.#open && this.#open.length < MAX_STEPS_PER_TRANSACTION) {
      this.#open.push(step);
      return;
    }
    this.#open = [step];
    void this.#commitAll(this.#open);
  }

  /** Counts a committed reading, and raises the events that it calls for. */
  account(sender: Sender, { result, lost, reason }: Omit<ReadingOutcome, 'next'>): void {
    this.readings[result]++;
    this.reportLost(sender, lost);
    if (result === 'applied' || result === 'duplicate') return;
    const detail = reason ?? 'The device is registered, but its twin does not exist.';
    this.#events.report(result === 'invalid' ? 'malformed' : 'denied', sender, detail);
    this.#onLeftOut?.(sender, detail);
  }

  async #commitAll(steps: Step<unknown>[]): Promise<void> {
    const attempts = await this.#parts.data
      .transact(
        (transaction) => {
          if (this.#open === steps) this.#open = undefined;
          return steps.map((step) => this.#attempt(transaction, step));
        },
        { canWait: true },
      )
      .catch((error: unknown) => {
        if (this.#open === steps) this.#open = undefined;
        return steps.map((): Attempt => ({ error }));
      });
    this.#waiting -= steps.length;
    attempts.forEach((attempt, index) => {
      const step = steps[index];
      if ('result' in attempt) step?.done?.(attempt.result);
      else (step?.failed ?? this.#onFailure)(attempt.error);
    });
  }

  /** One device's refusal must not take the others' readings with it. */
  #attempt(transaction: Transaction, step: Step<unknown>): Attempt {
    try {
      this.#parts.cluster.fence(transaction, partitionOf(step.sender.handle));
      return { result: step.run(transaction) };
    } catch (error) {
      return { error };
    }
  }

  reportLost(sender: Sender, lost: number): void {
    if (lost === 0) return;
    this.#events.report(
      'lost',
      sender,
      `${lost} of its readings were gone before they could be stored.`,
      lost,
    );
  }
}
