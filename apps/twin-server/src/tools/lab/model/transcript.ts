import { idOf } from './algorithms.ts';
import type { Figure, LabResult } from './schemas.ts';
import { summarise } from './statistics.ts';
import { matchesPublished } from './vectors.ts';

const MAX_LINE = 1000;
const MAX_ANSWERS = 2000;

/** Reads what lab/harness prints, in pieces of any size. Other lines, such as a board's boot log, are passed over. */
export class Transcript {
  /** Set once the harness has begun. */
  hertz: number | undefined;
  ended = false;
  #pending = '';
  #answers: string[] = [];
  readonly #passed = new Map<string, boolean>();
  readonly #memory = new Map<string, { stack: number; heap: number | undefined }>();
  readonly #samples = new Map<string, number[]>();

  add(text: string): void {
    const lines = (this.#pending + text).split('\n');
    this.#pending = (lines.pop() ?? '').slice(-MAX_LINE);
    for (const line of lines) this.#read(line.trim().split(' '));
  }

  get checked(): number {
    return this.#passed.size;
  }

  /** How many times each figure has been taken, or is being taken. */
  get rounds(): number {
    const [first] = this.#samples.values();
    return first?.length ?? 0;
  }

  figure(algorithm: string, operation: string, size: number): Figure | undefined {
    const samples = this.#samples.get(`${algorithm} ${operation} ${size}`);
    return samples && summarise(samples);
  }

  /** Nothing that was measured counts unless the algorithm gave its published answers. */
  result(algorithm: string, target: string, sizes: number[]): LabResult {
    if (!this.#passed.get(algorithm)) {
      return { algorithm, target, failed: 'It did not give its published answers.', messages: [] };
    }
    const messages = sizes.flatMap((size) => {
      const seal = this.figure(algorithm, 'seal', size);
      return seal ? { size, seal, open: this.figure(algorithm, 'open', size) } : [];
    });
    const setUp = this.figure(algorithm, 'setUp', 0);
    return { algorithm, target, setUp, messages, ...this.#memory.get(algorithm) };
  }

  #read([word, name = '', ...rest]: string[]): void {
    const algorithm = idOf(name);
    if (word === 'lab' && name === '1') this.hertz = Number(rest[1]);
    else if (word === 'end') this.ended = this.hertz !== undefined;
    else if (word === 'answer' && this.#answers.length < MAX_ANSWERS) this.#answers.push(name);
    else if (word === 'checked') {
      this.#passed.set(algorithm, matchesPublished(algorithm, this.#answers.splice(0)) && rest[0] === 'yes');
    } else if (word === 'memory') {
      this.#memory.set(algorithm, { stack: Number(rest[0]), heap: Number(rest[1]) || undefined });
    } else if (word === 'sample') {
      const [operation, size, repeats, ticks] = rest;
      const [key, value] = [`${algorithm} ${operation} ${size}`, Number(ticks) / Number(repeats)];
      if (Number.isFinite(value)) this.#samples.set(key, [...(this.#samples.get(key) ?? []), value]);
    }
  }
}
