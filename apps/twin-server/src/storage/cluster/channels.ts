import { parseJson, stringifyJson } from '../../base/json/text.ts';
import type { Channel } from '../contract/cluster.ts';

type Listener = (payload: never) => void;

export interface Broadcaster {
  /** Best effort, in order, to every other server. */
  broadcast(text: string): void;
  onBroadcast(listener: (text: string) => void): void;
}

/** Messages to this server's subscribers, and through the broadcaster to those of the others. */
export class Channels {
  readonly #listeners = new Map<string, Set<Listener>>();
  readonly #broadcaster: Broadcaster | undefined;
  readonly #onError: (error: unknown) => void;

  constructor(broadcaster: Broadcaster | undefined, onError: (error: unknown) => void) {
    this.#broadcaster = broadcaster;
    this.#onError = onError;
    broadcaster?.onBroadcast((text) => this.#deliver(...(parseJson(text) as [string, unknown])));
  }

  publish<Payload>({ name }: Channel<Payload>, payload: Payload): void {
    this.#broadcaster?.broadcast(stringifyJson([name, payload]));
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
