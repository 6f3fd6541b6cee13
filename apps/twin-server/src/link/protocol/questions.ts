import type { Signal } from '../../core/signals/signal.ts';
import type { Exchange } from '../live/exchanges.ts';
import { textOf } from '../live/headers.ts';

/** Past this many unanswered questions, the oldest can no longer be answered. */
const MAX_QUESTIONS = 10_000;

interface Question {
  readonly exchangeId: string;
  readonly until: number;
  /** Without its payload and headers, which would hold memory. */
  readonly signal: Signal;
}

/** The live signals that a client was asked and may answer, by thing and correlation id. */
export class Questions {
  readonly #open = new Map<string, Question>();

  add({ id, timeoutMs }: Exchange, signal: Signal): void {
    const now = performance.now();
    for (const [key, { until }] of this.#open) {
      if (until > now && this.#open.size < MAX_QUESTIONS) break;
      this.#open.delete(key);
    }
    const outline = { ...signal, value: undefined, headers: {} };
    this.#open.set(keyOf(signal.thingId, signal), {
      exchangeId: id,
      until: now + timeoutMs,
      signal: outline,
    });
  }

  /** The question that a frame answers. It can be taken once. */
  take(thingId: string, answer: Pick<Signal, 'headers'>): Question | undefined {
    const key = keyOf(thingId, answer);
    const question = this.#open.get(key);
    this.#open.delete(key);
    return question;
  }
}

function keyOf(thingId: string, { headers }: Pick<Signal, 'headers'>): string {
  return `${thingId}/${textOf(headers['correlation-id'])}`;
}
