import type { FastifyReply } from 'fastify';

/** All users together may hold this many times what one may. */
const USERS_AT_THE_LIMIT = 4;

interface Transfer {
  readonly reply: FastifyReply;
  readonly bytes: number;
}

interface Held {
  readonly transfers: Set<Transfer>;
  bytes: number;
}

/** The memory that uploads and unread answers hold, by user. */
export class Transfers {
  readonly #limit: number;
  readonly #bySubject = new Map<string, Held>();
  #total = 0;

  constructor(limit: number) {
    this.#limit = limit;
  }

  /** A user who holds nothing always has room, so that nobody can lock the others out. */
  hasRoom(subject: string): boolean {
    const held = this.#bySubject.get(subject);
    return held === undefined || (held.bytes < this.#limit && this.#total < this.#limit * USERS_AT_THE_LIMIT);
  }

  /** Counts `bytes` against the user until the answer has left, or the connection has closed. */
  hold(subject: string, reply: FastifyReply, bytes: number): void {
    const held = this.#bySubject.get(subject) ?? { transfers: new Set(), bytes: 0 };
    const transfer = { reply, bytes };
    this.#bySubject.set(subject, held);
    held.transfers.add(transfer);
    held.bytes += bytes;
    this.#total += bytes;
    reply.raw.once('close', () => this.#release(subject, held, transfer));
  }

  /** An answer that waits behind another on its connection is not told when that closes. */
  sweep(): void {
    for (const [subject, held] of this.#bySubject) {
      for (const transfer of held.transfers)
        if (transfer.reply.request.socket.destroyed) this.#release(subject, held, transfer);
    }
  }

  #release(subject: string, held: Held, transfer: Transfer): void {
    if (!held.transfers.delete(transfer)) return;
    held.bytes -= transfer.bytes;
    this.#total -= transfer.bytes;
    if (held.transfers.size === 0) this.#bySubject.delete(subject);
  }
}
