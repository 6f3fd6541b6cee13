import type { FastifyReply } from 'fastify';
import type { App } from '../http/app.ts';
import { mailboxOf } from '../messages/address.ts';
import type { Guard } from '../policies/guard.ts';
import type { Store } from '../store/collection.ts';
import { checkThingId } from '../things/ids.ts';
import { Audiences } from './audiences.ts';
import type { Connections } from './connections.ts';
import type { ThingFeed } from './feed.ts';
import { asksForThePast, pastFrames } from './past.ts';
import { EventStream, wantsEventStream } from './sse.ts';
import { isAboutThings, parametersOf, targetOf } from './target.ts';

interface Parts {
  readonly data: Store;
  readonly guard: Guard;
  readonly feed: ThingFeed;
  readonly connections: Connections;
}

/** Any GET of things, of one thing or of a part of one is a stream of its changes if `Accept` says so. */
export function addChangeStreams(app: App, parts: Parts): void {
  const audiences = new Audiences(parts.feed, parts.guard);

  function streamChanges(reply: FastifyReply): void {
    const { request } = reply;
    const { thingId, path } = targetOf(request);
    const parameters = parametersOf(request);
    const thingIds = thingId ? [thingId] : (parameters.get('ids')?.split(',').map(checkThingId) ?? []);
    const query = { thingIds, pointer: path, parameters };
    const open = (): EventStream => new EventStream(parts.connections, reply);
    if (asksForThePast(parameters)) {
      const frames = pastFrames(parts, request.principal, query);
      void open().play(frames);
    } else {
      audiences.join(request.principal, query, open);
    }
  }

  app.addHook('preValidation', (request, reply, done) => {
    if (wantsEventStream(request) && isAboutThings(request) && !mailboxOf(targetOf(request).path)) {
      streamChanges(reply);
    }
    done();
  });
}
