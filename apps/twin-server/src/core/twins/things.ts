import { cut } from '../../base/cut.ts';
import { ApiError } from '../../base/errors.ts';
import { checkThingId } from '../../base/ids/ids.ts';
import { parseFields } from '../../base/json/fields.ts';
import { isObject, type JsonObject, own } from '../../base/json/json.ts';
import { invalidJson, quote } from '../../base/json/keys.ts';
import { compilePurges, type Purges } from '../../base/json/purge.ts';
import type { Store, Transaction } from '../../storage/contract/collection.ts';
import type { Actor } from '../entities/actor.ts';
import { type DittoCommand, missingBody, type Outcome } from '../entities/command.ts';
import type { Resource } from '../entities/resource.ts';
import { asksForThePast, historyNotFound, pastRecord } from '../entities/revisions.ts';
import type { Shares } from '../identity/shares.ts';
import { policies } from '../policies/record.ts';
import { createThing } from './create.ts';
import type { Deletion } from './deletion.ts';
import { thingNotFound } from './errors.ts';
import { Guard } from './guard.ts';
import { parseFreeForm, parseValue } from './parse.ts';
import { projectThing, readThing } from './read.ts';
import { findThing, isLive, things } from './record.ts';
import { isFreeForm, thingResource } from './resources.ts';
import { changeThing, planEdit, type Write } from './write.ts';

const MAX_IDS = 500;
const MAX_KEPT_HEADER_LENGTH = 256;
const NO_PURGES: Purges = new Map();

/** The models that definitions name. */
export interface Models {
  knows(definition: string): boolean;
  /** The attributes and features with which a thing of that definition starts. */
  skeletonOf(definition: string): Promise<JsonObject>;
}

/** Ditto's commands on things. */
export class Things {
  /** Set by the feature that fetches them. */
  models: Models | undefined;
  /** The headers of a write that are stored for its event, because a connection refers to them. */
  keptHeaders: readonly string[] = [];
  readonly #store: Store;
  readonly #deletion: Deletion;
  readonly #shares: Shares;

  constructor(store: Store, deletion: Deletion, shares: Shares) {
    this.#shares = shares;
    this.#deletion = deletion;
    this.#store = store;
  }

  async execute(command: DittoCommand): Promise<Outcome> {
    return this.answer(command);
  }

  /** `execute`, without the cost of a promise for a read of the present. */
  answer(command: DittoCommand): Outcome | Promise<Outcome> {
    const { id, method } = command;
    if (method !== 'GET' || asksForThePast(command.headers)) {
      checkThingId(id);
      const resource = thingResource(command.path, method);
      return method === 'GET'
        ? this.#readPast(command, resource)
        : this.#write(this.#keeping(command), resource);
    }
    return this.#store.readFast((reader) => {
      const record = findThing(reader, id);
      if (record === undefined) checkThingId(id);
      const resource = thingResource(command.path, method);
      if (record === undefined) throw thingNotFound(id);
      return readThing(reader, command, resource, record, record.thing.policyId);
    });
  }

  /** The named things in the order given, less those that are missing or hidden. */
  several(actor: Actor, ids: readonly string[], selector: string | undefined): Promise<JsonObject[]> {
    if (ids.length > MAX_IDS)
      throw new ApiError(400, 'things:things.ids.toomany', `A request names at most ${MAX_IDS} things.`);
    const fields = selector ? parseFields(selector) : undefined;
    return this.#store.read((reader) => {
      const guard = new Guard(reader);
      return ids
        .map((id) => findThing(reader, checkThingId(id)))
        .filter((record) => guard.sees(actor, record))
        .map((record) => projectThing(reader, actor, record, guard.rights(actor, record).readThing, fields));
    });
  }

  async #readPast(command: DittoCommand, resource: Resource): Promise<Outcome> {
    const { actor, id, headers } = command;
    const past = await pastRecord(this.#store, things, id, headers);
    return this.#store.read((reader) => {
      const current = findThing(reader, id);
      if (current !== undefined && !new Guard(reader).sees(actor, current)) throw thingNotFound(id);
      if (!isLive(past)) throw current ? historyNotFound('things:thing', id) : thingNotFound(id);
      if (current?.created === past.created)
        return readThing(reader, command, resource, past, current.thing.policyId);
      // A deleted thing's revisions are guarded by the policy that it had, not by a later one with the same id.
      const policy = reader.get(policies, past.thing.policyId);
      if (policy === undefined || policy.created > past.modified) throw thingNotFound(id);
      return readThing(reader, command, resource, past, past.thing.policyId);
    });
  }

  #keeping(command: DittoCommand): DittoCommand {
    if (this.keptHeaders.length === 0) return command;
    const kept = this.keptHeaders.flatMap((name) => {
      const value = own(command.headers, name);
      return value === undefined ? [] : [[name, cut(value, MAX_KEPT_HEADER_LENGTH)]];
    });
    return kept.length === 0 ? command : { ...command, keptHeaders: Object.fromEntries(kept) };
  }

  async #write(command: DittoCommand, resource: Resource): Promise<Outcome> {
    const { id, method, path } = command;
    if (method === 'DELETE') {
      const write = { command, resource, value: null, purges: NO_PURGES };
      return path.length === 0 ? this.#delete(write) : this.#commit(write);
    }
    if (command.value === undefined) {
      throw isFreeForm(resource) || resource.code === 'definition'
        ? invalidJson('The body is empty.')
        : missingBody();
    }
    const value = isFreeForm(resource)
      ? parseFreeForm(path, command.value)
      : parseValue(id, path, command.value, method === 'PATCH');
    const purges = method === 'PATCH' ? await compilePurges(value) : NO_PURGES;
    const write = { command, resource, value, purges };
    const definition = path.length === 0 && isObject(value) ? value.definition : undefined;
    if (typeof definition !== 'string' || !this.models?.knows(definition)) return this.#commit(write);
    const exists = await this.#store.read((reader) => findThing(reader, id) !== undefined);
    if (exists || command.actor.role === 'viewer') return this.#commit(write);
    return this.#commit({
      ...write,
      skeleton: parseValue(id, [], await this.models.skeletonOf(definition), false),
    });
  }

  async #delete(write: Write): Promise<Outcome> {
    const { command } = write;
    const plan = await this.#store.read((reader) => {
      const record = findThing(reader, command.id);
      return record && { edit: planEdit(reader, write, record) };
    });
    if (plan === undefined) return this.#commit(write);
    await this.#deletion.prepare(command.id, command.actor.subject);
    // That cannot be undone, so a reading that came in meanwhile must not fail the conditions.
    const headers = { 'correlation-id': command.headers['correlation-id'] };
    return this.#commit({ ...write, command: { ...command, headers } });
  }

  #commit(write: Write): Promise<Outcome> {
    return this.#store.transact((transaction) =>
      this.#shares.timed(write.command.actor.subject, () => this.#apply(transaction, write)),
    );
  }

  #apply(transaction: Transaction, write: Write): Outcome {
    const { id, method, path } = write.command;
    const record = findThing(transaction, id);
    if (record === undefined) {
      if (path.length > 0 || method === 'DELETE') throw thingNotFound(id);
      return createThing(transaction, write);
    }
    if (method === 'CREATE')
      throw new ApiError(409, 'things:thing.conflict', `The thing ${quote(id)} exists already.`);
    const outcome = changeThing(transaction, write, record);
    if (method === 'DELETE' && path.length === 0) this.#deletion.cleanUp(transaction, id);
    return outcome;
  }
}
