import { Type } from 'typebox';
import { ApiError } from '../errors.ts';
import type { App } from '../http/app.ts';
import type { Guard } from '../policies/guard.ts';
import type { Store } from '../store/collection.ts';
import { thingNotFound } from '../things/errors.ts';
import { findThing } from '../things/record.ts';
import { BrokerView, LinkView, TappedFrames } from './schemas.ts';
import type { Tap } from './tap.ts';
import { viewLink } from './view.ts';

export interface LinkRouteParts {
  readonly app: App;
  readonly data: Store;
  readonly guard: Guard;
  readonly tap: Tap;
  handleOf(thingId: string): string | undefined;
  broker(): BrokerView;
}

const tags = ['Link'];
const params = Type.Object({ thingId: Type.String() });

export function addLinkRoutes({ app, data, guard, tap, handleOf, broker }: LinkRouteParts): void {
  app.get(
    '/api/fleet/broker',
    { schema: { tags, summary: "This server's connection to the broker", response: { 200: BrokerView } } },
    broker,
  );

  app.get(
    '/api/fleet/devices/:thingId/link',
    {
      schema: {
        tags,
        params,
        summary: 'Presence, and what a device has declared',
        response: { 200: LinkView },
      },
    },
    ({ principal, params: { thingId } }) => {
      const view = viewLink(data, guard, principal, thingId);
      if (!view) throw thingNotFound(thingId);
      return view;
    },
  );

  app.get(
    '/api/fleet/devices/:thingId/frames',
    {
      schema: {
        tags,
        params,
        summary: 'Recent sealed frames beside their plaintext',
        description: 'Recording starts with the first request, and stops 15 s after the last.',
        response: { 200: TappedFrames },
      },
    },
    ({ principal, params: { thingId } }) => {
      const record = findThing(data, thingId);
      if (!guard.sees(principal, record)) throw thingNotFound(thingId);
      // A frame can hold any property or command, so nothing less than all of them will do.
      if (
        !['thing:/features', 'message:/'].every((resource) => guard.can(principal, record, 'READ', resource))
      ) {
        throw new ApiError(
          403,
          'link:frames.notaccessible',
          "You may not see this device's frames.",
          'Its policy must grant you READ on all of thing:/features and message:/.',
        );
      }
      const handle = handleOf(thingId);
      return { items: handle === undefined ? [] : [...tap.look(handle)] };
    },
  );
}
