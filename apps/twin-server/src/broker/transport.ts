import type { Part } from '../server/lifecycle.ts';

/** The way to the broker. It promises nothing: delivery and authenticity are settled end to end. */
export interface Transport extends Required<Part> {
  readonly kind: 'embedded' | 'outside';
  readonly connected: boolean;
  /** Open connections, where the broker is ours. */
  readonly clients?: number;
  publish(topic: string, payload: Uint8Array): void;
  /** Closes the connections of a login, where the broker is ours. */
  kick(username: string): void;
}

/** The side that takes what devices publish. */
export interface Receiver {
  receive(topic: string, payload: Uint8Array): void;
  /** While true, the transport stops reading, so that TCP slows the senders down. */
  readonly busy: boolean;
  /** The broker may now deliver copies of what it has delivered before. */
  reconnected(): void;
}
