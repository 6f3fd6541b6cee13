import { randomUUID } from 'node:crypto';
import websocket from '@fastify/websocket';
import type { FastifyRequest } from 'fastify';
import { ApiError } from '../../../base/errors.ts';
import type { App } from '../../../base/http/app.ts';
import { invalidLabel, isCustomLabel, labelsIn } from '../../../core/entities/delivery.ts';
import { requireRole } from '../../../core/identity/principal.ts';
import { parametersOf } from '../http/target.ts';
import type { Services } from './client.ts';
import { MAX_FRAME_BYTES, Peer } from './peer.ts';
import { serve } from './session.ts';

export function addSocketRoute(app: App, services: Services): void {
  const { connections } = services;
  // In a scope of its own, so that the plugin's hooks cost other routes nothing.
  app.register(async (scope) => {
    await scope.register(websocket, {
      options: { maxPayload: MAX_FRAME_BYTES },
      // After a fault in framing, ws has already begun to close with the fitting code.
      errorHandler: (error) => services.log.debug({ err: error }, 'WebSocket failed'),
      // `Connections` closes the sockets, with a reason.
      preClose: (done) => done(),
    });
    scope.route({
      method: 'GET',
      url: '/ws/2',
      schema: { summary: "Ditto's protocol, over a WebSocket", tags: ['messages'] },
      preHandler: async (request) => {
        connections.checkRoom(request);
        declaredLabels(request);
      },
      handler: () => {
        throw new ApiError(426, 'upgrade.required', 'This address takes WebSocket connections only.');
      },
      wsHandler: (webSocket, request) => {
        const peer = new Peer(connections, webSocket, request);
        serve(services, {
          peer,
          principal: request.principal,
          origin: randomUUID(),
          labels: declaredLabels(request),
          renewAccess: request.renewAccess,
        });
      },
    });
  });
}

function declaredLabels(request: FastifyRequest): string[] {
  const name = 'declared-acks';
  const labels = labelsIn(
    { [name]: parametersOf(request).get(name) ?? request.headers[name]?.toString() },
    name,
  );
  for (const label of labels) if (!isCustomLabel(label)) throw invalidLabel(label);
  // As with messages, a viewer cannot answer for others.
  if (labels.length > 0) requireRole(request.principal, 'operator');
  return labels;
}
