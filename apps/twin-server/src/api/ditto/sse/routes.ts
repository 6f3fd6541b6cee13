import type { FastifyReply } from 'fastify';
import type { App } from '../../../base/http/app.ts';
import { checkThingId } from '../../../base/ids/ids.ts';
import type { ChangeFeed } from '../../../core/changes/feed.ts';
import { mailboxOf } from '../../../core/signals/address.ts';
import type { Connections } from '../../../core/streams/connections.ts';
import { EventStream, wantsEventStream } from '../../../core/streams/sse.ts';
import type { Store } from '../../../storage/contract/collection.ts';
import { isAboutThings, parametersOf, targetOf } from '../http/target.ts';
import { Audiences } from './audiences.ts';
import { asksForThePast, pastFrames } from './past.ts';

interface Parts {
  readonly data: Store;
  readonly changes: ChangeFeed;
  readonly connections: Connections;
}

/** Any GET of things, of one thing or of a part of one is a stream of its changes if `Accept` says so. */
export function addChangeStreams(app: App, parts: Parts): void {
  const audiences = new Audiences(parts.changes);

  async function streamChanges(reply: FastifyReply): Promise<void> {
    const { request } = reply;
    const { thingId, path } = targetOf(request);
    const parameters = parametersOf(request);
    const thingIds = thingId ? [thingId] : (parameters.get('ids')?.split(',').map(checkThingId) ?? []);
    const query = { thingIds, pointer: path, parameters };
    const open = (): EventStream => Object.assign(new EventStream(parts.connections, reply), { thingIds });
    if (asksForThePast(parameters)) {
      const frames = await pastFrames(parts.data, request.principal, query);
      void open().play(frames);
    } else {
      audiences.join(request.principal, query, open);
    }
  }

  app.addHook('preValidation', (request, reply, done) => {
    if (wantsEventStream(request) && isAboutThings(request) && !mailboxOf(targetOf(request).path)) {
      streamChanges(reply).then(() => done(), done);
    } else {
      done();
    }
  });
}
