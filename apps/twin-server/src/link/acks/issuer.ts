import { ApiError } from '../../base/errors.ts';
import { quote } from '../../base/json/keys.ts';
import type { AckRequest } from '../../core/entities/command.ts';
import { type Ack, type Acknowledgements, ackOf, type Entity } from './acknowledgements.ts';

export const WEAK_HEADER = 'ditto-weak-ack';
const WEAK = 'Given by the server, since the subscriber does not listen for this signal or may not see it.';

/** Gives the acknowledgements that one subscriber has declared. */
export class Issuer {
  readonly labels: readonly string[];
  readonly #acks: Acknowledgements;

  constructor(acks: Acknowledgements, labels: readonly string[]) {
    this.#acks = acks;
    this.labels = labels;
  }

  /** Those of the requested labels that are this subscriber's. */
  owed(request: AckRequest | undefined): string[] {
    return request?.labels.filter((label) => this.labels.includes(label)) ?? [];
  }

  give(entity: Entity, correlationId: string, label: string, ack: Ack): void {
    this.#acks.give(entity, correlationId, label, ack);
  }

  /** Gives weak acknowledgements for a signal that the subscriber will not get, so its sender need not wait. */
  pass(thingId: string, request: AckRequest | undefined): void {
    if (request === undefined) return;
    const { correlationId } = request;
    const ack = ackOf(correlationId, 200, WEAK, { [WEAK_HEADER]: true });
    for (const label of this.owed(request))
      this.give({ group: 'things', id: thingId }, correlationId, label, ack);
  }

  checkDeclared(label: string): void {
    if (this.labels.includes(label)) return;
    throw new ApiError(
      400,
      'acknowledgement:label.not.declared',
      `You have not declared the acknowledgement ${quote(label)}.`,
      'A WebSocket declares it in the parameter declared-acks, and a source in declaredAcks.',
    );
  }
}
