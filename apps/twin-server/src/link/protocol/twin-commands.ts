import { ApiError } from '../../base/errors.ts';
import { isObject, type Json, type JsonObject } from '../../base/json/json.ts';
import { invalidJson, missingField } from '../../base/json/keys.ts';
import { formatPointer } from '../../base/json/pointer.ts';
import type { DittoCommand, Outcome } from '../../core/entities/command.ts';
import { deliveryOf, unacknowledged } from '../../core/entities/delivery.ts';
import { MERGE_PATCH } from '../../core/signals/signal.ts';
import { asTexts, textOf } from '../live/headers.ts';
import type { Client, Services } from './client.ts';
import { answerHeaders, type Envelope, type Frame, optionalTexts } from './envelope.ts';

const METHODS: Record<string, DittoCommand['method']> = {
  create: 'CREATE',
  modify: 'PUT',
  merge: 'PATCH',
  delete: 'DELETE',
};

/** Checks what HTTP would check before a command reaches the twin. */
export function checkCommand({ topic, headers, value }: Envelope): void {
  if (topic.action === 'merge' && !textOf(headers['content-type'])?.startsWith(MERGE_PATCH)) {
    throw new ApiError(
      415,
      'mediatype.unsupported',
      `A merge needs the header content-type: ${MERGE_PATCH}.`,
    );
  }
  if (value === undefined && topic.action !== 'retrieve' && topic.action !== 'delete') {
    throw invalidJson(`A ${topic.action} command needs a value.`);
  }
}

/** One client's commands on twins and policies. Those on one id run in the order they were sent. */
export class TwinCommands {
  readonly #services: Services;
  readonly #client: Client;
  readonly #lastById = new Map<string, Promise<unknown>>();

  constructor(services: Services, client: Client) {
    this.#services = services;
    this.#client = client;
  }

  /** Resolves with the response, if one was asked for. */
  async run(envelope: Envelope): Promise<Frame | undefined> {
    const { peer, principal } = this.#client;
    const { topic, headers, path } = envelope;
    const { responseRequired, customAck } = deliveryOf(asTexts(headers), topic.action === 'retrieve');
    const outcome = await peer.hold(this.#inTurn(topic.id, () => this.#execute(envelope)));
    if (customAck !== undefined) throw unacknowledged(customAck);
    if (!responseRequired) return undefined;
    return {
      topic: topic.text,
      headers: {
        ...answerHeaders(headers, principal.subject),
        ...(topic.action === 'merge' && { 'content-type': MERGE_PATCH }),
        ...outcome.headers,
        'entity-revision': outcome.revision,
        etag: outcome.etag,
      },
      path: formatPointer(path),
      value: outcome.value,
      status: outcome.status,
    };
  }

  async #inTurn<Result>(id: string, work: () => Promise<Result>): Promise<Result> {
    const turn = (this.#lastById.get(id) ?? Promise.resolve()).then(work, work);
    this.#lastById.set(id, turn);
    try {
      return await turn;
    } finally {
      if (this.#lastById.get(id) === turn) this.#lastById.delete(id);
    }
  }

  async #execute(envelope: Envelope): Promise<Partial<Outcome>> {
    const { topic, headers, path, value, fields } = envelope;
    const { principal, origin } = this.#client;
    await this.#services.data.catchUp?.();
    if (
      topic.group === 'things' &&
      topic.action === 'retrieve' &&
      isObject(value) &&
      topic.id.endsWith(':_')
    ) {
      return { status: 200, value: await this.#retrieveSeveral(value, fields) };
    }
    const command: DittoCommand = {
      actor: principal,
      method: METHODS[topic.action] ?? 'GET',
      id: topic.id,
      path,
      value,
      headers: asTexts(headers),
      fields,
      origin,
    };
    return this.#services[topic.group].execute(command).catch((error) => {
      throw asDittoSeesIt(error, command);
    });
  }

  #retrieveSeveral(value: JsonObject, selector: string | undefined): Promise<Json[]> {
    const ids = optionalTexts(value, 'thingIds');
    if (ids === undefined) throw missingField('thingIds');
    return this.#services.things.several(this.#client.principal, ids, selector);
  }
}

/** Ditto makes a new thing's policy first, so a second create fails there unless it names a policy. */
function asDittoSeesIt(error: unknown, { value }: DittoCommand): unknown {
  const isConflict = error instanceof ApiError && error.code === 'things:thing.conflict';
  if (!isConflict || (isObject(value) && value.policyId !== undefined)) return error;
  return new ApiError(400, 'things:thing.notcreatable', error.message);
}
