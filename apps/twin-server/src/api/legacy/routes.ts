import { Type } from 'typebox';
import type { Needs } from '../../features/feature.ts';
import {
  ImportedLegacyDevice,
  LegacyDevice,
  LegacyDeviceList,
  NewLegacyDevice,
} from '../../link/legacy/schemas.ts';

const PATH = '/api/fleet/legacy-devices';
const tags = ['Legacy devices'];
const params = Type.Object({ thingId: Type.String() });

export function install({ app, legacyDevices: devices }: Needs<'app' | 'legacyDevices'>): void {
  app.get(
    PATH,
    { schema: { tags, summary: 'List legacy devices', response: { 200: LegacyDeviceList } } },
    async ({ principal }) => ({ items: await devices.list(principal) }),
  );
  app.post(
    PATH,
    {
      schema: {
        tags,
        summary: 'Let in a device that seals with Ascon v1.2',
        body: NewLegacyDevice,
        response: { 201: ImportedLegacyDevice },
      },
    },
    async ({ principal, body }, reply) => reply.code(201).send(await devices.import(principal, body)),
  );
  app.get(
    `${PATH}/:thingId`,
    { schema: { tags, params, summary: 'One legacy device', response: { 200: LegacyDevice } } },
    (request) => devices.get(request.principal, request.params.thingId),
  );
  app.delete(
    `${PATH}/:thingId`,
    { schema: { tags, params, summary: 'Erase its key and login, and keep its twin' } },
    async (request, reply) => {
      await devices.remove(request.principal, request.params.thingId);
      return reply.code(204).send();
    },
  );
}
