import { ApiError } from '../../base/errors.ts';
import { isObject, type Json, type JsonObject } from '../../base/json/json.ts';
import { invalidJson, missingField } from '../../base/json/keys.ts';
import { formatPointer } from '../../base/json/pointer.ts';
import type { DittoCommand, Outcome } from '../../core/entities/command.ts';
import { deliveryOf } from '../../core/entities/delivery.ts';
import { MERGE_PATCH } from '../../core/signals/signal.ts';
import { writeAndGather } from '../acks/twin-writes.ts';
import { asTexts, textOf } from '../live/headers.ts';
import { acksFrame } from './acks.ts';
import type { Client, Services } from './client.ts';
import { answerHeaders, type Envelope, type Frame, optionalTexts } from './envelope.ts';
import type { Topic } from './topic.ts';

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

  /** Resolves with the response, if one was asked for, or with the custom acknowledgements. */
  async run(envelope: Envelope, onWritten?: () => void): Promise<Frame | undefined> {
    const { peer, principal } = this.#client;
    const { topic, headers, path } = envelope;
    const command = this.#commandIn(envelope);
    const delivery = deliveryOf(command.headers, topic.action === 'retrieve');
    const execute = (given: DittoCommand): Promise<Partial<Outcome>> =>
      peer.hold(this.#inTurn(topic.id, () => this.#execute(topic, given)));
    if (topic.group === 'things' && delivery.customAcks.length > 0) {
      const write = async (given: DittoCommand): Promise<Partial<Outcome>> => {
        const written = await execute(given);
        onWritten?.();
        return written;
      };
      return acksFrame(
        envelope,
        await writeAndGather(this.#services.acks, command, delivery, peer.gone, write),
      );
    }
    const outcome = await execute(command);
    if (!delivery.responseRequired) return undefined;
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

  #commandIn({ topic, headers, path, value, fields }: Envelope): DittoCommand {
    const { principal, origin } = this.#client;
    const method = METHODS[topic.action] ?? 'GET';
    return { actor: principal, method, id: topic.id, path, value, headers: asTexts(headers), fields, origin };
  }

  async #execute(topic: Topic, command: DittoCommand): Promise<Partial<Outcome>> {
    const { value, fields } = command;
    await this.#services.data.catchUp?.();
    if (
      topic.group === 'things' &&
      topic.action === 'retrieve' &&
      isObject(value) &&
      topic.id.endsWith(':_')
    ) {
      return { status: 200, value: await this.#retrieveSeveral(value, fields) };
    }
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
