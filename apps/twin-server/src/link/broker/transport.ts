import type { Part } from '../../base/lifecycle.ts';

export interface BrokerAccess {
  readonly url: string;
  readonly username?: string;
  readonly password?: string;
  /** PEM certificates to trust instead of the system's. */
  readonly ca?: string | undefined;
  /** A client certificate and its private key, as PEM. */
  readonly cert?: string | undefined;
  readonly key?: string | undefined;
  readonly rejectUnauthorized?: boolean;
}

/** The way to the broker. It promises nothing: delivery and authenticity are settled end to end. */
export interface Transport extends Required<Part> {
  readonly kind: 'embedded' | 'outside';
  readonly connected: boolean;
  /** Open connections, where the broker is ours. */
  readonly clients?: number;
  /** How a client in this process reaches the broker. */
  readonly localAccess: BrokerAccess;
  publish(topic: string, payload: Uint8Array): void;
  /** Closes the connections of a login, where the broker is ours. */
  kick(username: string): void;
  /** Call when the topics that this server must hear have changed. */
  resubscribe(): Promise<void>;
}

/** The side that takes what devices publish. */
export interface Receiver {
  receive(topic: string, payload: Uint8Array): void;
  /** While true, the transport stops reading, so that TCP slows the senders down. */
  readonly busy: boolean;
  /** The broker may now deliver copies of what it has delivered before. */
  reconnected(): void;
}

/** Who may connect to the embedded broker and which topics they reach. A change holds at once. */
export interface BrokerRules {
  /** Loads what `logIn` and the others need to know of a user name. */
  prepare?(username: string): Promise<void>;
  /** Returns the topic on which this login talks to the server, or undefined for a wrong login. */
  logIn(username: string, password: string, address: string): string | undefined;
  /** `deny` closes the connection, which is the only refusal that MQTT 3.1.1 has. */
  onPublish(username: string, topic: string): 'allow' | 'discard' | 'deny';
  mayRead(username: string, topic: string): boolean;
  misbehaved(username: string | undefined, kind: 'malformed' | 'denied', detail: string): void;
}
