import { type Connection, type Shortcut, shortcutFor } from './connection.ts';

export const MAX_CONNECTIONS_PER_LOGIN = 8;
/** A relayed message costs a write for each reader, so these are far scarcer than uplinks. */
export const MAX_RELAYED_PER_SECOND = 20;
const MAX_STRANGERS_PER_ADDRESS = 1024;

interface Account {
  readonly shortcut: Shortcut;
  readonly connections: Connection[];
  relayed: number;
  relayedSince: number;
}

/** The open connections, and each login's and address's share of them. */
export class Accounts {
  readonly connections = new Set<Connection>();
  readonly #byUsername = new Map<string, Account>();
  /** Connections that have not logged in, counted by address. */
  readonly #strangers = new Map<string, number>();

  /** False if its address has too many that have yet to log in. */
  add(connection: Connection): boolean {
    this.connections.add(connection);
    connection.on('close', () => this.#release(connection));
    return this.#countStranger(connection, 1) <= MAX_STRANGERS_PER_ADDRESS;
  }

  admit(connection: Connection, username: string, uplink: string): void {
    const account = this.#byUsername.get(username) ?? {
      shortcut: shortcutFor(uplink),
      connections: [],
      relayed: 0,
      relayedSince: 0,
    };
    this.#byUsername.set(username, account);
    this.#countStranger(connection, -1);
    connection.username = username;
    connection.shortcut = account.shortcut;
    account.connections.push(connection);
    // The oldest goes, since a device that reboots leaves dead connections behind.
    account.connections.at(-1 - MAX_CONNECTIONS_PER_LOGIN)?.destroy();
  }

  kick(username: string): void {
    for (const connection of this.#byUsername.get(username)?.connections ?? []) connection.destroy();
  }

  /** Counts a message to other devices. False once the login has used up this second's. */
  mayRelay(username: string): boolean {
    const account = this.#byUsername.get(username);
    if (!account) return false;
    const now = performance.now();
    if (now - account.relayedSince >= 1000) Object.assign(account, { relayed: 0, relayedSince: now });
    return ++account.relayed <= MAX_RELAYED_PER_SECOND;
  }

  #countStranger({ address }: Connection, change: number): number {
    const count = (this.#strangers.get(address) ?? 0) + change;
    if (count > 0) this.#strangers.set(address, count);
    else this.#strangers.delete(address);
    return count;
  }

  #release(connection: Connection): void {
    this.connections.delete(connection);
    if (connection.username === undefined) {
      this.#countStranger(connection, -1);
      return;
    }
    const connections = this.#byUsername.get(connection.username)?.connections ?? [];
    connections.splice(connections.indexOf(connection), 1);
    if (connections.length === 0) this.#byUsername.delete(connection.username);
  }
}
