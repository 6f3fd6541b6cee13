import { parseJsonBody } from '../../../base/http/body.ts';
import type { Json } from '../../../base/json/json.ts';
import { stringifyJson } from '../../../base/json/text.ts';
import { textOf } from '../../../link/live/headers.ts';
import type { Incoming } from '../transports/transport.ts';
import type { Draft, Engine, Told } from './mapper.ts';

export const DITTO_JSON = 'application/vnd.eclipse.ditto+json';

export function readFrame({ payload }: Incoming): Json[] {
  return [parseJsonBody(payload)];
}

export function writeFrame({ frame }: Told): Draft[] {
  const correlationId = textOf(frame.headers['correlation-id']);
  const headers: Record<string, string> = { 'content-type': DITTO_JSON };
  if (correlationId) headers['correlation-id'] = correlationId;
  return [{ payload: stringifyJson(frame), headers }];
}

/** Ditto's protocol as it is. */
export const ditto: Engine = () => ({ inbound: readFrame, outbound: writeFrame });
