import type { FastifyReply, FastifyRequest } from 'fastify';
import { checkThingId } from '../../base/ids/ids.ts';
import { stringifyJson } from '../../base/json/text.ts';
import type { Needs } from '../feature.ts';
import { describe } from './describe.ts';
import { TD_MEDIA_TYPE } from './description.ts';
import { Downloads } from './downloads.ts';
import { skeletonOf } from './modelled.ts';
import { Resolver } from './resolve.ts';

const DESCRIBED = /^\/api\/2\/things\/([^/?]+)(?:\/features\/([^/?]+))?\/?(?:\?|$)/;

/** A GET of a thing or a feature gives its W3C Thing Description if `Accept` says so. */
export function install({
  app,
  data,
  settings,
  things,
}: Needs<'app' | 'data' | 'settings' | 'things'>): void {
  const downloads = new Downloads(settings.modelOrigins);
  things.models = {
    knows: (definition) => downloads.allows(definition),
    skeletonOf: (definition) => skeletonOf(new Resolver(downloads), definition),
  };

  async function answer(
    request: FastifyRequest,
    reply: FastifyReply,
    [, thing = '', feature]: string[],
  ): Promise<void> {
    const description = await describe(data, downloads, {
      actor: request.principal,
      thingId: checkThingId(decodeURIComponent(thing)),
      featureId: feature && decodeURIComponent(feature),
      serverUrl: settings.publicUrl?.replace(/\/$/, '') ?? `${request.protocol}://${request.host}`,
      security: /^bearer /i.test(request.headers.authorization ?? '') ? 'bearer_sc' : 'basic_sc',
    });
    // As bytes, so that no charset is added to the media type.
    reply.type(TD_MEDIA_TYPE).send(Buffer.from(stringifyJson(description)));
  }

  app.addHook('preValidation', (request, reply, done) => {
    const isAsked = request.method === 'GET' && request.headers.accept?.includes(TD_MEDIA_TYPE);
    const address = isAsked && DESCRIBED.exec(request.url);
    if (address) answer(request, reply, address).catch(done);
    else done();
  });
}
