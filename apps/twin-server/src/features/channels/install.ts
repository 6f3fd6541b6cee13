import { Type } from 'typebox';
import { dashboardUrl } from '../../base/http/dashboard-url.ts';
import {
  Channel,
  ChannelChange,
  ChannelInput,
  ChannelList,
  NewChannel,
  WebhookInput,
} from '../../outbound/channels/schemas.ts';
import { Attempt, Deliveries } from '../../outbound/outbox/schemas.ts';
import type { Needs } from '../feature.ts';

const CHANNELS = '/api/fleet/channels';
const tags = ['Channels'];
const config = { role: 'admin' } as const;
const ofOne = { tags, params: Type.Object({ id: Type.String() }) };
const counted = { 200: Type.Object({ count: Type.Integer() }) };

export function install({ app, settings, channels }: Needs<'app' | 'settings' | 'channels'>): void {
  // The routes under /webhooks are those of version 1, for the channels of that kind.
  for (const noun of ['channel', 'webhook'] as const) {
    const path = `/api/fleet/${noun}s`;
    const body = noun === 'channel' ? ChannelInput : WebhookInput;
    app.get(
      path,
      { schema: { summary: `List ${noun}s`, tags, response: { 200: ChannelList } } },
      async ({ principal }) => ({
        items: (await channels.list(principal)).filter(({ kind }) => noun === 'channel' || kind === noun),
      }),
    );
    app.post(
      path,
      { config, schema: { summary: `Add a ${noun}`, tags, body, response: { 201: NewChannel } } },
      async (request, reply) => {
        const channel = await channels.create(request.principal, { kind: 'webhook', ...request.body });
        return reply.code(201).header('cache-control', 'no-store').send(channel);
      },
    );
    app.delete(
      `${path}/:id`,
      { config, schema: { ...ofOne, summary: `Delete a ${noun}` } },
      async ({ principal, params }, reply) => {
        await channels.remove(principal, params.id, noun);
        return reply.code(204).send();
      },
    );
    app.post(
      `${path}/:id/test`,
      { config, schema: { ...ofOne, summary: 'Send a test message', response: { 200: Attempt } } },
      ({ principal, params }) =>
        channels.test(principal, params.id, `${dashboardUrl(app, settings)}/alerts`, noun),
    );
  }

  app.patch(
    `${CHANNELS}/:id`,
    {
      config,
      schema: { ...ofOne, summary: 'Change a channel', body: ChannelChange, response: { 200: Channel } },
    },
    ({ principal, params, body }) => channels.change(principal, params.id, body),
  );
  app.get(
    `${CHANNELS}/:id/deliveries`,
    {
      config,
      schema: { ...ofOne, summary: 'The delivery log and dead letters', response: { 200: Deliveries } },
    },
    ({ principal, params }) => channels.deliveries(principal, params.id),
  );
  app.post(
    `${CHANNELS}/:id/retry`,
    {
      config,
      schema: { ...ofOne, summary: 'Send what waits now, and the dead letters again', response: counted },
    },
    async ({ principal, params }) => ({
      count: await channels.settleDeadLetters(principal, params.id, 'retry'),
    }),
  );
  app.delete(
    `${CHANNELS}/:id/dead-letters`,
    { config, schema: { ...ofOne, summary: 'Discard the dead letters', response: counted } },
    async ({ principal, params }) => ({
      count: await channels.settleDeadLetters(principal, params.id, 'discard'),
    }),
  );
}
