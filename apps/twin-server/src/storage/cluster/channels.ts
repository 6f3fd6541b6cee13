import { parseJson, stringifyJson } from '../../base/json/text.ts';
import type { Announcer } from '../contract/announcer.ts';
import type { Channel } from '../contract/cluster.ts';

type Listener = (payload: never) => void;

/** Messages to this server's subscribers, and through the announcer to those of the others. */
export class Channels {
  readonly #listeners = new Map<string, Set<Listener>>();
  readonly #announcer: Announcer | undefined;
  readonly #onError: (error: unknown) => void;

  constructor(announcer: Announcer | undefined, onError: (error: unknown) => void) {
    this.#announcer = announcer;
    this.#onError = onError;
    announcer?.onBroadcast((text) => this.#deliver(...(parseJson(text) as [string, unknown])));
  }

  publish<Payload>({ name }: Channel<Payload>, payload: Payload): void {
    this.#announcer?.broadcast(stringifyJson([name, payload]));
    this.#deliver(name, payload);
  }

  subscribe<Payload>({ name }: Channel<Payload>, listener: (payload: Payload) => void): () => void {
    const listeners = this.#listeners.get(name) ?? new Set();
    this.#listeners.set(name, listeners.add(listener));
    return () => listeners.delete(listener);
  }

  #deliver(name: string, payload: unknown): void {
    for (const listener of this.#listeners.get(name) ?? []) {
      try {
        listener(payload as never);
      } catch (error) {
        this.#onError(error);
      }
    }
  }
}
