import { Type } from 'typebox';
import type { Needs } from '../feature.ts';
import { FirmwareRollouts } from './rollouts.ts';
import {
  DeviceFirmware,
  FirmwareRollout,
  FirmwareRolloutList,
  NewFirmwareRollout,
  UpdatePage,
  UpdateQuery,
} from './schemas.ts';
import { getDeviceFirmware, getRollout, listRollouts, listUpdates } from './views.ts';

const ROLLOUTS = '/api/fleet/firmware/rollouts';
const tags = ['Firmware'];
const config = { role: 'operator' } as const;
const params = Type.Object({ id: Type.String({ maxLength: 64 }) });
const ofRollout = { tags, params, response: { 200: FirmwareRollout } };

const ACTIONS = {
  halt: 'Halt a firmware rollout, and pause its downloads',
  resume: 'Go on with a halted firmware rollout',
  retry: 'Go on, and let the devices that failed try again',
  cancel: 'End a firmware rollout',
} as const;

export function addRolloutRoutes(needs: Needs<'app' | 'data' | 'fleet'>): void {
  const { app, data } = needs;
  const rollouts = new FirmwareRollouts(needs);

  app.post(
    ROLLOUTS,
    {
      config,
      schema: {
        tags,
        summary: 'Update devices to a version, in stages',
        body: NewFirmwareRollout,
        response: { 201: FirmwareRollout },
      },
    },
    async ({ principal, body }, reply) => {
      const id = await rollouts.start(principal, body);
      return reply.code(201).send(await getRollout(data, principal, id));
    },
  );

  app.get(
    ROLLOUTS,
    { schema: { tags, summary: 'List firmware rollouts', response: { 200: FirmwareRolloutList } } },
    async ({ principal }) => ({ items: await listRollouts(data, principal) }),
  );

  app.get(`${ROLLOUTS}/:id`, { schema: { ...ofRollout, summary: 'One firmware rollout' } }, (request) =>
    getRollout(data, request.principal, request.params.id),
  );

  app.get(
    `${ROLLOUTS}/:id/devices`,
    {
      schema: {
        tags,
        params,
        summary: "Each device's progress",
        querystring: UpdateQuery,
        response: { 200: UpdatePage },
      },
    },
    (request) => listUpdates(data, request.principal, request.params.id, request.query),
  );

  for (const action of ['halt', 'resume', 'retry', 'cancel'] as const) {
    app.post(
      `${ROLLOUTS}/:id/${action}`,
      { config, schema: { ...ofRollout, summary: ACTIONS[action] } },
      async (request) => {
        const { principal } = request;
        const { id } = request.params;
        if (action === 'halt' || action === 'cancel') await rollouts[action](principal, id);
        else await rollouts.resume(principal, id, action === 'retry');
        return getRollout(data, principal, id);
      },
    );
  }

  app.get(
    '/api/fleet/devices/:thingId/firmware',
    {
      schema: {
        tags,
        summary: "A device's firmware and its updates",
        params: Type.Object({ thingId: Type.String() }),
        response: { 200: DeviceFirmware },
      },
    },
    (request) => getDeviceFirmware(data, request.principal, request.params.thingId),
  );
}
