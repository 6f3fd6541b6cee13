import type { Connection } from './connection.ts';

export const MAX_CONNECTIONS_PER_LOGIN = 8;
/** A relayed message costs a write for each reader, so these are far scarcer than uplinks. */
export const MAX_RELAYED_PER_SECOND = 20;
const MAX_STRANGERS_PER_ADDRESS = 1024;

export interface Login {
  readonly username: string;
  readonly clientId: string;
  /** The topic on which it talks to the server. */
  readonly uplink: string;
}

interface Member {
  readonly connection: Connection;
  readonly login: Login | undefined;
}

interface Account {
  /** Oldest first. */
  members: readonly Member[];
  relayed: number;
  relayedSince: number;
}

/** The open connections, and each login's and address's share of them. */
export class Accounts {
  readonly members = new Set<Member>();
  readonly #byUsername = new Map<string, Account>();
  /** Connections that have not logged in, counted by address. */
  readonly #strangers = new Map<string, number>();

  /** False if its address has too many that have yet to log in. */
  add(member: Member): boolean {
    this.members.add(member);
    return this.#countStranger(member, 1) <= MAX_STRANGERS_PER_ADDRESS;
  }

  admit(member: Member, { username, clientId }: Login): void {
    const account = this.#byUsername.get(username) ?? { members: [], relayed: 0, relayedSince: 0 };
    this.#byUsername.set(username, account);
    this.#countStranger(member, -1);
    // Client ids are scoped to the login, so that nobody can take over another's connection.
    for (const { login, connection } of account.members)
      if (clientId !== '' && login?.clientId === clientId) connection.close();
    account.members = account.members.filter(({ connection }) => !connection.isClosed).concat(member);
    // The oldest goes, since a device that reboots leaves dead connections behind.
    account.members.at(-1 - MAX_CONNECTIONS_PER_LOGIN)?.connection.close();
  }

  release(member: Member): void {
    this.members.delete(member);
    if (!member.login) {
      this.#countStranger(member, -1);
      return;
    }
    const account = this.#byUsername.get(member.login.username);
    if (!account) return;
    account.members = account.members.filter((other) => other !== member);
    if (account.members.length === 0) this.#byUsername.delete(member.login.username);
  }

  kick(username: string): void {
    for (const { connection } of this.#byUsername.get(username)?.members ?? []) connection.close();
  }

  /** Counts a message to other devices. False once the login has used up this second's. */
  mayRelay(username: string): boolean {
    const account = this.#byUsername.get(username);
    if (!account) return false;
    const now = performance.now();
    if (now - account.relayedSince >= 1000) Object.assign(account, { relayed: 0, relayedSince: now });
    return ++account.relayed <= MAX_RELAYED_PER_SECOND;
  }

  #countStranger({ connection: { address } }: Member, change: number): number {
    const count = (this.#strangers.get(address) ?? 0) + change;
    if (count > 0) this.#strangers.set(address, count);
    else this.#strangers.delete(address);
    return count;
  }
}
