import { Type } from 'typebox';
import { giveType } from '../../core/devices/give-type.ts';
import { ThingParams } from '../../core/devices/schemas.ts';
import { knownItems } from '../../core/fleet/known.ts';
import { Known, selectors } from '../../core/fleet/schemas.ts';
import { TypeContent } from '../../core/types/schemas.ts';
import type { Needs } from '../feature.ts';
import { DeviceType, NewType, Settings, TypeChoice, TypeList } from './schemas.ts';
import { Types } from './types.ts';

const TYPES = '/api/fleet/types';
const tags = ['Device types'];
const params = Type.Object({ id: Type.String() });
const response = { 200: DeviceType };
/** A type's defaults reach its things past their policies. */
const config = { role: 'admin' } as const;

export function addTypeRoutes(needs: Needs<'app' | 'data' | 'fleet'>): void {
  const { app, data } = needs;
  const types = new Types(data);

  app.get(
    TYPES,
    { schema: { tags, summary: 'List device types', response: { 200: TypeList } } },
    async ({ principal }) => ({
      items: await types.list(principal),
    }),
  );

  app.post(
    TYPES,
    {
      config,
      schema: {
        tags,
        summary: 'Make a type: as given, from a device, or from a Thing Model',
        body: NewType,
        response: { 201: DeviceType },
      },
    },
    async ({ principal, body }, reply) => reply.code(201).send(await types.create(principal, body)),
  );

  app.get(
    `${TYPES}/:id`,
    { schema: { tags, params, summary: 'Show a type', response } },
    ({ principal, params }) => types.get(principal, params.id),
  );

  app.put(
    `${TYPES}/:id`,
    { config, schema: { tags, params, summary: 'Replace a type', body: TypeContent, response } },
    ({ principal, params, body }) => types.replace(principal, params.id, body),
  );

  app.delete(
    `${TYPES}/:id`,
    { config, schema: { tags, params, summary: 'Delete a type that no device has' } },
    async ({ principal, params }, reply) => {
      await types.remove(principal, params.id);
      return reply.code(204).send();
    },
  );

  app.put(
    `${TYPES}/:id/sites/:siteId`,
    {
      schema: {
        tags,
        params: Type.Object({ id: Type.String(), siteId: Type.String() }),
        summary: "Replace a site's settings for the devices of a type",
        body: Settings,
        response,
      },
    },
    ({ principal, params, body }) => types.setSiteSettings(principal, params.id, params.siteId, body),
  );

  app.put(
    '/api/fleet/devices/:thingId/type',
    { schema: { tags, params: ThingParams, summary: 'Give a thing a type, or none', body: TypeChoice } },
    async ({ principal, params, body }, reply) => {
      await data.transact((transaction) => giveType(transaction, principal, params.thingId, body.typeId));
      return reply.code(204).send();
    },
  );

  app.get(
    '/api/fleet/known',
    {
      schema: {
        tags,
        summary: 'The properties and commands that types and devices have',
        querystring: Type.Object({ ...selectors, thingId: Type.Optional(Type.String({ maxLength: 256 })) }),
        response: { 200: Known },
      },
    },
    ({ principal, query: { thingId, ...selection } }) =>
      knownItems(needs, principal, { ...selection, thingIds: thingId ? [thingId] : undefined }),
  );
}
