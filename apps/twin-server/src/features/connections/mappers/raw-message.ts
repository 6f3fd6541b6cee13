import { ApiError } from '../../../base/errors.ts';
import { checkThingId } from '../../../base/ids/ids.ts';
import type { Json } from '../../../base/json/json.ts';
import { formatPointer } from '../../../base/json/pointer.ts';
import { messagePath } from '../../../core/signals/address.ts';
import { textOf } from '../../../link/live/headers.ts';
import { bytesOf, payloadFrom } from '../../../link/live/payload.ts';
import { compileHeaders } from '../placeholders/template.ts';
import { OF_MESSAGE } from '../placeholders/values.ts';
import { DITTO_JSON, readFrame, writeFrame } from './ditto.ts';
import type { Engine } from './mapper.ts';

const MESSAGE_HEADERS = ['subject', 'thing-id', 'feature-id', 'direction'].map(
  (name) => `ditto-message-${name}`,
);

/** Ditto's mapper for messages that travel as their bare payload, with the rest in headers. */
export const rawMessage: Engine = (options) => {
  const usualType = options.text('outgoingContentType') ?? 'text/plain; charset=UTF-8';
  const headersOf = compileHeaders(
    {
      ...Object.fromEntries([...MESSAGE_HEADERS, 'status'].map((name) => [name, `{{ header:${name} }}`])),
      'content-type': "{{ header:content-type | fn:default('application/octet-stream') }}",
      ...options.textMap('incomingMessageHeaders'),
    },
    OF_MESSAGE,
  );
  return {
    inbound(message, context) {
      const { status, ...headers } = headersOf(context);
      if (headers['content-type']?.startsWith(DITTO_JSON)) return readFrame(message);
      const [subject, thingId, featureId, direction] = MESSAGE_HEADERS.map((name) => headers[name]);
      if (subject === undefined || thingId === undefined) {
        const fault = 'A raw message needs the headers ditto-message-subject and ditto-message-thing-id.';
        throw new ApiError(400, 'connectivity:message.mapping.failed', fault);
      }
      const value = payloadFrom(message.payload, headers['content-type']);
      const frame = {
        topic: `${checkThingId(thingId).replace(':', '/')}/things/live/messages/${subject}`,
        headers,
        path: formatPointer(
          messagePath({ featureId, box: direction === 'FROM' ? 'outbox' : 'inbox' }, subject),
        ),
        ...(value !== undefined && { value }),
        ...(status && { status: Number(status) }),
      };
      return [frame];
    },
    outbound(told) {
      const { topic, value, status } = told.frame;
      if (topic.split('/')[4] !== 'messages') return writeFrame(told);
      const headers: Record<string, string> = {
        'content-type': usualType,
        ...(status && { status: String(status) }),
      };
      for (const name of [...MESSAGE_HEADERS, 'content-type', 'correlation-id']) {
        const text = textOf(told.frame.headers[name]);
        if (text !== undefined) headers[name] = text;
      }
      return [{ payload: bytesOf(value as Json | undefined, headers['content-type']), headers }];
    },
  };
};
