import type { Reader } from '../../storage/contract/collection.ts';
import type { Addressee } from '../commands/commands.ts';

/** What a login on the embedded broker may do. Its user name is the device's handle. */
export interface BrokerLogin {
  /** Absent for a board that waits to be claimed. */
  readonly thingId?: string;
  /** The topic on which it talks to the server. */
  readonly uplink: string;
  check(password: string): 'accepted' | 'auth-failure' | 'revoked';
  /** For any topic but the uplink. */
  onPublish(topic: string): 'allow' | 'discard' | 'deny';
  mayRead(topic: string): boolean;
}

/** One format that devices speak. It opens their payloads, gives readings to the intake, and sends their commands. */
export interface Binding {
  /** The topic filters that this server must hear on an outside broker. */
  filters(): readonly string[];
  /** False if the topic is not one of this binding's. */
  receive(topic: string, payload: Uint8Array): boolean;
  /** The broker may now deliver copies of what it has delivered before. */
  brokerReconnected?(): void;
  /** Set while it holds too many payloads that it has yet to open. */
  readonly busy?: boolean;
  /** Resolves once `login` knows the handle, if it is one of this binding's. */
  load?(handle: string): Promise<void>;
  login(handle: string): BrokerLogin | undefined;
  /** The thing's device, if it speaks this format. */
  addressee(reader: Reader, thingId: string): Addressee | undefined;
  /** Whether the thing has a working key with this handle. */
  isActive(reader: Reader, thingId: string, handle: string): boolean;
}
