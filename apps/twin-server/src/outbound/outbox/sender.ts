import type { Json } from '../../base/json/json.ts';

/** Something on its way out of the server. */
export interface Letter {
  /** The same on every attempt, so that a receiver can drop copies. */
  readonly id: string;
  /** One line for the delivery log. */
  readonly summary: string;
  readonly message: Json;
}

export interface SendResult {
  /** `failed` is tried again. `refused` would fail again, and becomes a dead letter at once. */
  readonly state: 'delivered' | 'failed' | 'refused';
  /** Shown to users, so it holds no address or token. */
  readonly outcome: string;
  /** How long the receiver asked to be left alone. */
  readonly retryAfterMs?: number | undefined;
}

/** Takes letters to the destinations of one kind, such as channels. */
export interface Sender {
  readonly kind: string;
  /** False once the destination is deleted. What waits for it is then discarded. */
  has(destination: string): Promise<boolean>;
  /** A throw counts as a failed attempt. `signal` aborts when the time is up or the server stops. */
  send(destination: string, letter: Letter, signal: AbortSignal): Promise<SendResult>;
}
