import { randomUUID } from 'node:crypto';
import { ApiError } from '../../base/errors.ts';
import { isObject, type Json } from '../../base/json/json.ts';
import { quote } from '../../base/json/keys.ts';
import { record as audit } from '../../core/audit/audit.ts';
import type { DittoCommand } from '../../core/entities/command.ts';
import { checkPreconditions, revisionTag } from '../../core/entities/preconditions.ts';
import { passedOn } from '../../link/live/headers.ts';
import type { Reader, Transaction } from '../../storage/contract/collection.ts';
import { cursors } from '../../storage/contract/log.ts';
import type { Needs } from '../feature.ts';
import { checkConnection } from './checks.ts';
import { endpointOf } from './definition/endpoint.ts';
import { checkConnectionId, parseConnection } from './definition/parse.ts';
import { earlierTargets, masked, unmasked } from './definition/secrets.ts';
import { definitionOf, wrapDefinition } from './definition/stored.ts';
import { CURSOR_PREFIX, connectionRecords, type StoredConnection } from './record.ts';
import type { Connection, Target } from './schemas.ts';

const MAX_CONNECTIONS = 100;

/** Who asks about which connection, and on what conditions. */
export type Call = Pick<DittoCommand, 'actor' | 'method' | 'id' | 'headers'>;

/** A connection without its secrets. */
export interface Shown {
  readonly connection: Connection;
  readonly record: StoredConnection;
}

/** The stored connections. */
export class ConnectionStore {
  readonly #parts: Needs<'data' | 'vault' | 'secrets'>;

  constructor(parts: Needs<'data' | 'vault' | 'secrets'>) {
    this.#parts = parts;
  }

  list(): Shown[] {
    return [...this.#parts.vault.all(connectionRecords)]
      .flatMap(([id, record]) => (record.isDeleted ? [] : this.#show(id, record)))
      .sort((a, b) => a.record.created - b.record.created);
  }

  find(id: string): Shown {
    return this.#show(id, required(this.#parts.vault, id));
  }

  /** Reads and checks what a caller sent. Masks in it are replaced by the stored secrets. */
  read(id: string, body: Json | undefined): Connection {
    const { vault, secrets } = this.#parts;
    const record = stored(vault, id);
    if (isObject(body) && (body.id ?? id) !== id)
      throw new ApiError(
        400,
        'connectivity:id.notsettable',
        'An id is set by the path of a PUT, and not by the body.',
      );
    const given = parseConnection(id, body);
    endpointOf(given);
    const connection = unmasked(given, record && definitionOf(secrets, id, record));
    checkConnection(connection);
    return connection;
  }

  async save(call: Call, connection: Connection): Promise<Shown & { isNew: boolean }> {
    const { vault, secrets } = this.#parts;
    const { id, connectionType, connectionStatus, targets } = connection;
    const definition = wrapDefinition(secrets, connection);
    const isFull = this.list().length >= MAX_CONNECTIONS;
    const { record, isNew } = await vault.transact((transaction) => {
      const before = stored(transaction, id);
      checkPreconditions('connectivity', call, before && revisionTag(before.revision));
      if (isFull && !before)
        throw new ApiError(
          409,
          'connectivity:connections.full',
          `There can be at most ${MAX_CONNECTIONS} connections.`,
        );
      const earlier = earlierTargets(connection, before && definitionOf(secrets, id, before));
      // Where it is unclear which target goes on, sending a backlog is the lesser harm than losing it.
      const spare = before?.cursors.filter((name, index) => name && !earlier.includes(index)) ?? [];
      const record: StoredConnection = {
        revision: (transaction.get(connectionRecords, id)?.revision ?? 0) + 1,
        created: before?.created ?? transaction.now,
        modified: transaction.now,
        status: connectionStatus,
        definition,
        cursors: targets.map((target, index) =>
          takesChanges(target) ? before?.cursors[earlier[index] ?? -1] || spare.shift() || newCursor() : '',
        ),
        keptHeaders: headersNamedIn(targets),
      };
      const { host, port } = endpointOf(connection);
      transaction.write(connectionRecords, id, record);
      auditCall(transaction, call, before ? 'change' : 'create', { connectionType, host, port });
      return { record, isNew: before === undefined };
    });
    await this.#startCursors(record);
    return { ...this.#show(id, record), isNew };
  }

  remove(call: Call): Promise<void> {
    return this.#parts.vault.transact((transaction) => {
      const { revision } = required(transaction, call.id);
      checkPreconditions('connectivity', call, revisionTag(revision));
      transaction.write(connectionRecords, call.id, { isDeleted: true, revision: revision + 1 });
      auditCall(transaction, call, 'delete');
    });
  }

  /** None of these makes a new revision. Skipping gives each target a new cursor, which starts at the present. */
  async command(call: Call, act: 'open' | 'close' | 'skip'): Promise<void> {
    const record = await this.#parts.vault.transact((transaction) => {
      const before = required(transaction, call.id);
      const after: StoredConnection =
        act === 'skip'
          ? { ...before, cursors: before.cursors.map((name) => name && newCursor()) }
          : { ...before, status: act === 'open' ? 'open' : 'closed' };
      transaction.write(connectionRecords, call.id, after);
      auditCall(transaction, call, act);
      return after;
    });
    await this.#startCursors(record);
  }

  #show(id: string, record: StoredConnection): Shown {
    return { connection: masked(definitionOf(this.#parts.secrets, id, record)), record };
  }

  /** Before the caller has its answer, so that no server misses a change that is made after it. */
  async #startCursors({ status, cursors: names }: StoredConnection): Promise<void> {
    const { data } = this.#parts;
    if (status !== 'open') return;
    const { position } = data.log;
    await data.transact((transaction) => {
      for (const name of names) {
        if (name && transaction.get(cursors, name) === undefined) transaction.write(cursors, name, position);
      }
    });
  }
}

function takesChanges({ topics }: Target): boolean {
  return topics.some((topic) => /^_\/_\/(?:things\/twin\/events|policies\/announcements)/.test(topic));
}

/** Every event has a correlation id and a content type of its own, and none carries credentials. */
function headersNamedIn(targets: Target[]): string[] {
  const found = JSON.stringify(targets.filter(takesChanges)).matchAll(/header:([\w.-]+)/g);
  const names = Object.fromEntries([...found].map(([, name = '']) => [name.toLowerCase(), true]));
  return Object.keys(passedOn(names)).filter((name) => name !== 'correlation-id' && name !== 'content-type');
}

function newCursor(): string {
  return CURSOR_PREFIX + randomUUID();
}

function stored(reader: Pick<Reader, 'get'>, id: string): StoredConnection | undefined {
  const record = reader.get(connectionRecords, checkConnectionId(id));
  return record?.isDeleted ? undefined : record;
}

function required(reader: Pick<Reader, 'get'>, id: string): StoredConnection {
  const record = stored(reader, id);
  if (record) return record;
  throw new ApiError(404, 'connectivity:connection.notfound', `There is no connection ${quote(id)}.`);
}

function auditCall(
  transaction: Transaction,
  { actor, id }: Call,
  act: string,
  detail?: Record<string, unknown>,
): void {
  audit(transaction, {
    actor: actor.subject,
    action: `connection.${act}`,
    target: id,
    ...(detail && { detail }),
  });
}
