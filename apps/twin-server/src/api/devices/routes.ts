import type { FastifyReply } from 'fastify';
import { Type } from 'typebox';
import type { App } from '../../base/http/app.ts';
import { bundleFileName } from '../../core/devices/archive.ts';
import type { BrokerLocator } from '../../core/devices/broker-address.ts';
import type { DeviceKeys } from '../../core/devices/device-keys.ts';
import type { Enrolment } from '../../core/devices/enrolment.ts';
import {
  BrokerAddress,
  BundleRequest,
  DeviceChanges,
  KeyBundle,
  KeyStatus,
  LockedKeyBundle,
  Registration,
  Registrations,
  ThingParams,
} from '../../core/devices/schemas.ts';

const tags = ['Devices'];
const config = { role: 'operator' } as const;

/** No cache may keep an answer that holds a key. */
function secret(reply: FastifyReply, status: number): FastifyReply {
  return reply.code(status).header('cache-control', 'no-store');
}

export function addRegistrationRoutes(
  app: App,
  parts: { enrolment: Enrolment; brokerAddress: BrokerLocator },
): void {
  const { enrolment, brokerAddress } = parts;

  app.get(
    '/api/fleet/broker-address',
    {
      config,
      schema: { summary: 'The broker address in new bundles', tags, response: { 200: BrokerAddress } },
    },
    () => brokerAddress.locate(),
  );

  app.post(
    '/api/fleet/devices',
    {
      config,
      schema: {
        summary: 'Register a device, and get its key bundle',
        tags,
        body: Registration,
        response: { 201: KeyBundle },
      },
    },
    async ({ principal, body }, reply) => {
      const [bundle] = await enrolment.register(principal, [body]);
      return secret(reply, 201).send(bundle);
    },
  );

  app.post(
    '/api/fleet/devices/batch',
    { config, schema: { summary: 'Register up to 1,000 devices, all or none', tags, body: Registrations } },
    async ({ principal, body }, reply) => {
      const items = await enrolment.register(principal, body.devices);
      return secret(reply, 201).send({ items });
    },
  );
}

export function addKeyRoutes(app: App, deviceKeys: DeviceKeys): void {
  const path = '/api/fleet/devices/:thingId';
  const about = (summary: string) => ({ summary, tags, params: ThingParams });
  const response = { 200: KeyStatus };
  const sendBundle = (reply: FastifyReply, thingId: string, bundle: object): FastifyReply =>
    secret(reply, 200)
      .header('content-disposition', `attachment; filename="${bundleFileName(thingId)}"`)
      .send(bundle);

  app.get(
    `${path}/bundle`,
    { config, schema: { ...about('Download the current bundle'), response: { 200: KeyBundle } } },
    async ({ principal, params }, reply) =>
      sendBundle(reply, params.thingId, await deviceKeys.download(principal, params.thingId)),
  );

  app.post(
    `${path}/bundle`,
    {
      config,
      schema: {
        ...about('Download the current bundle, under a passphrase'),
        body: BundleRequest,
        response: { 200: Type.Union([KeyBundle, LockedKeyBundle]) },
      },
    },
    async ({ principal, params: { thingId }, body }, reply) =>
      sendBundle(reply, thingId, await deviceKeys.download(principal, thingId, body.passphrase)),
  );

  app.post(
    `${path}/reissue`,
    {
      config,
      schema: {
        ...about('Replace the handle, key and broker login, and get the new bundle'),
        response: { 200: KeyBundle },
      },
    },
    async ({ principal, params }, reply) =>
      sendBundle(reply, params.thingId, await deviceKeys.reissue(principal, params.thingId)),
  );

  app.post(
    `${path}/rotate`,
    { config, schema: { ...about('Start a key rotation'), response } },
    async ({ principal, params }) => deviceKeys.statusOf(await deviceKeys.rotate(principal, params.thingId)),
  );

  app.post(
    `${path}/revoke`,
    {
      config,
      schema: {
        ...about("Revoke a device's bundle, and erase its legacy key"),
        response: { ...response, 204: Type.Null({ description: 'It had a legacy key alone.' }) },
      },
    },
    async ({ principal, params }, reply) => {
      const record = await deviceKeys.revoke(principal, params.thingId);
      return record ? deviceKeys.statusOf(record) : reply.code(204).send(null);
    },
  );

  app.patch(
    path,
    {
      config,
      schema: {
        ...about('Change the broker address, rotation schedule or key holders'),
        body: DeviceChanges,
        response,
      },
    },
    async ({ principal, params, body }) =>
      deviceKeys.statusOf(await deviceKeys.change(principal, params.thingId, body)),
  );
}
