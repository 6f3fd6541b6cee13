import { Type } from 'typebox';
import { ApiError } from '../../base/errors.ts';
import type { App } from '../../base/http/app.ts';
import { deviceRecords, isActive } from '../../core/devices/record.ts';
import { seesFleet } from '../../core/events/views.ts';
import type { Principal } from '../../core/identity/principal.ts';
import { thingNotFound } from '../../core/twins/errors.ts';
import { Guard } from '../../core/twins/guard.ts';
import { findThing } from '../../core/twins/record.ts';
import type { Transport } from '../../link/broker/transport.ts';
import type { SealedBinding } from '../../link/sealed/binding.ts';
import type { Tap } from '../../link/sealed/tap.ts';
import type { Reader, Store } from '../../storage/contract/collection.ts';
import { BrokerView, LinkView, TappedFrames } from './schemas.ts';
import { viewLink } from './view.ts';

export interface LinkRouteParts {
  readonly data: Store;
  readonly app: App;
  readonly tap: Tap;
  readonly sealed: SealedBinding;
  readonly transport: Transport;
}

const tags = ['Link'];
const params = Type.Object({ thingId: Type.String() });

export function addLinkRoutes(parts: LinkRouteParts): void {
  const { app, data, tap, sealed, transport } = parts;
  app.get(
    '/api/fleet/broker',
    { schema: { tags, summary: "This server's connection to the broker", response: { 200: BrokerView } } },
    ({ principal }) => {
      const { kind, connected, clients } = transport;
      return seesFleet(principal)
        ? { kind, connected, clients, sessions: sealed.sessionCount }
        : { kind, connected };
    },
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
    async ({ principal, params: { thingId } }) => {
      const view = await data.read((reader) => viewLink(reader, principal, thingId));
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
    async ({ principal, params: { thingId } }) => {
      const handle = await data.read((reader) => handleToTap(reader, principal, thingId));
      return { items: handle === undefined ? [] : [...tap.look(handle)] };
    },
  );
}

function handleToTap(reader: Reader, principal: Principal, thingId: string): string | undefined {
  const guard = new Guard(reader);
  const record = findThing(reader, thingId);
  if (!guard.sees(principal, record)) throw thingNotFound(thingId);
  // A frame can hold any property or command, so the user must be allowed to read all of them.
  if (!['thing:/features', 'message:/'].every((resource) => guard.can(principal, record, 'READ', resource))) {
    throw new ApiError(
      403,
      'link:frames.notaccessible',
      "You may not see this device's frames.",
      'Its policy must grant you READ on all of thing:/features and message:/.',
    );
  }
  const device = reader.get(deviceRecords, thingId);
  return isActive(device) ? device.handle : undefined;
}
