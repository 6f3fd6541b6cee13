/** Callers that wait for one condition, served in the order they came. */
export class Waiters {
  readonly #line: { act: () => void; resolve: () => void; reject: (error: unknown) => void }[] = [];
  readonly #isReady: () => boolean;

  constructor(isReady: () => boolean) {
    this.#isReady = isReady;
  }

  get isEmpty(): boolean {
    return this.#line.length === 0;
  }

  /** Runs `act` at its turn, before the condition can change again. */
  add(act: () => void = () => undefined): Promise<void> {
    return new Promise((resolve, reject) => this.#line.push({ act, resolve, reject }));
  }

  wake(): void {
    while (this.#line.length > 0 && this.#isReady()) {
      const waiter = this.#line.shift();
      try {
        waiter?.act();
        waiter?.resolve();
      } catch (error) {
        waiter?.reject(error);
      }
    }
  }

  abandon(error: Error): void {
    for (const { reject } of this.#line.splice(0)) reject(error);
  }
}
