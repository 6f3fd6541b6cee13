export interface Part {
  start?(): void | Promise<void>;
  stop?(): void | Promise<void>;
}

/** Starts parts in the order they were added, and stops them in reverse. */
export class Lifecycle {
  readonly #waiting: Part[] = [];
  readonly #running: Part[] = [];
  readonly onError: (error: unknown) => void;

  constructor(onError: (error: unknown) => void) {
    this.onError = onError;
  }

  add<Added extends Part>(part: Added): Added {
    (part.start ? this.#waiting : this.#running).push(part);
    return part;
  }

  /** Runs `job` every `periodMs` while the server is up, never two at once. */
  every(periodMs: number, job: () => unknown): void {
    let timer: NodeJS.Timeout | undefined;
    let current: Promise<unknown> | undefined;
    const run = (): void => {
      current ??= Promise.resolve()
        .then(job)
        .catch(this.onError)
        .finally(() => {
          current = undefined;
        });
    };
    this.add({
      start: () => {
        timer = setInterval(run, periodMs);
      },
      stop: async () => {
        clearInterval(timer);
        await current;
      },
    });
  }

  async start(): Promise<void> {
    for (const part of this.#waiting.splice(0)) {
      this.#running.push(part);
      await part.start?.();
    }
  }

  async stop(): Promise<void> {
    for (const part of this.#running.splice(0).reverse()) {
      try {
        await part.stop?.();
      } catch (error) {
        this.onError(error);
      }
    }
  }
}
