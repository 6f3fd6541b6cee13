export const MAX_WAITING_PER_KEY = 64;
const MAX_WAITING = 8192;
const SLICE_MS = 2;
/** The part of the event loop's time that the jobs may take. */
const SHARE = 0.2;

/** Runs slow jobs within a share of the time, one key after another, so that a flood delays only its own key. */
export class FairQueue<Job> {
  readonly #run: (job: Job) => void;
  readonly #queues = new Map<string, Job[]>();
  #waiting = 0;
  #timer: NodeJS.Timeout | undefined;
  #restsUntil = 0;

  constructor(run: (job: Job) => void) {
    this.#run = run;
  }

  /** False if there is no room. A key with nothing waiting always finds some. */
  add(key: string, job: Job): boolean {
    const queue = this.#queues.get(key) ?? [];
    if (queue.length >= (this.#waiting < MAX_WAITING ? MAX_WAITING_PER_KEY : 1)) return false;
    queue.push(job);
    this.#queues.set(key, queue);
    this.#waiting++;
    this.#schedule();
    return true;
  }

  clear(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    this.#queues.clear();
    this.#waiting = 0;
  }

  #schedule(): void {
    this.#timer ??= setTimeout(() => this.#work(), Math.max(0, this.#restsUntil - performance.now()));
  }

  #work(): void {
    const start = performance.now();
    this.#timer = undefined;
    // A key that has more goes to the back, where this loop meets it again.
    for (const [key, queue] of this.#queues) {
      const job = queue.shift();
      this.#queues.delete(key);
      if (queue.length > 0) this.#queues.set(key, queue);
      this.#waiting--;
      if (job !== undefined) this.#run(job);
      if (performance.now() - start >= SLICE_MS) break;
    }
    this.#restsUntil = start + (performance.now() - start) / SHARE;
    if (this.#waiting > 0) this.#schedule();
  }
}
