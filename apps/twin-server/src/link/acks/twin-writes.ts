import { randomUUID } from 'node:crypto';
import type { JsonObject } from '../../base/json/json.ts';
import { type DittoCommand, MAX_CORRELATION_ID_LENGTH, type Outcome } from '../../core/entities/command.ts';
import { type Delivery, SEARCH_PERSISTED, TWIN_PERSISTED } from '../../core/entities/delivery.ts';
import { type Acknowledgements, type Acks, ackOf } from './acknowledgements.ts';
import { WEAK_HEADER } from './issuer.ts';

/** Runs a write to a twin that requests custom acknowledgements, and gives all that it requested. */
export async function writeAndGather(
  acknowledgements: Acknowledgements,
  command: DittoCommand,
  { requestedAcks, customAcks, timeoutMs }: Delivery,
  gone: AbortSignal,
  write: (command: DittoCommand) => Promise<Partial<Outcome>>,
): Promise<Acks> {
  const { actor, id, headers } = command;
  const { timeout } = headers;
  const correlationId = headers['correlation-id']?.slice(0, MAX_CORRELATION_ID_LENGTH) || randomUUID();
  const acks = { labels: customAcks, correlationId, ...(timeout !== undefined && { timeout }) };
  const [{ status = 204, value, etag, revision = 0 }, given] = await acknowledgements.gather(
    { group: 'things', id },
    acks,
    { name: actor.subject, timeoutMs, gone },
    () => write({ ...command, acks, headers: { ...headers, 'correlation-id': correlationId } }),
  );

  const ofWrite: JsonObject = {
    ...(timeout !== undefined && { timeout }),
    'ditto-originator': actor.subject,
    'entity-revision': revision,
  };
  for (const [label, ack] of Object.entries(given)) {
    const isByServer = ack.headers[WEAK_HEADER] ?? ack.headers['ditto-connection-id'];
    if (isByServer) given[label] = { ...ack, headers: { ...ofWrite, ...ack.headers } };
  }
  return {
    ...(requestedAcks.includes(TWIN_PERSISTED) && {
      [TWIN_PERSISTED]: ackOf(correlationId, status, value, { ...ofWrite, ...(etag && { etag }) }),
    }),
    ...(requestedAcks.includes(SEARCH_PERSISTED) && { [SEARCH_PERSISTED]: ackOf(correlationId, 204) }),
    ...given,
  };
}
