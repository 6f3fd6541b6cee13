import { randomUUID } from 'node:crypto';
import type { FastifyReply, FastifyRequest, FastifySchema, HTTPMethods } from 'fastify';
import type { App } from '../../../base/http/app.ts';
import { isObject, type Json } from '../../../base/json/json.ts';
import type { Path } from '../../../base/json/pointer.ts';
import { stringifyJson, stringifyStored } from '../../../base/json/text.ts';
import type { DittoCommand, Outcome } from '../../../core/entities/command.ts';
import { type Delivery, deliveryOf, TWIN_PERSISTED } from '../../../core/entities/delivery.ts';
import {
  findResource,
  type Method,
  methodNotAllowed,
  type Resource,
} from '../../../core/entities/resource.ts';
import type { Acknowledgements } from '../../../link/acks/acknowledgements.ts';
import { writeAndGather } from '../../../link/acks/twin-writes.ts';
import { sendAcks, whileAsking } from './acks.ts';
import { jsonOf, partsOf, splitUrl } from './request.ts';

const METHODS: HTTPMethods[] = ['GET', 'PUT', 'PATCH', 'DELETE', 'POST'];
const NEEDS_NO_ESCAPE = /[\w\-.~!$&'()*+,;=:@]/;

/** Things and policies, as HTTP sees them. */
export interface Family {
  /** Such as `/api/2/things/:thingId`. */
  readonly url: string;
  readonly resources: readonly Resource[];
  /** Undefined where custom acknowledgements are ignored, as Ditto does for policies. */
  readonly acks?: Acknowledgements;
  describe(resource: Resource, method: Method): FastifySchema;
  pathOf(segments: string[]): Path;
  run(command: DittoCommand): Outcome | Promise<Outcome>;
}

/** Gives each resource its routes. They share one handler, which reads the path as Ditto would. */
export function addResourceRoutes(app: App, family: Family): void {
  const handler = (request: FastifyRequest, reply: FastifyReply): void => {
    const { segments, headers, fields } = partsOf(request);
    const id = segments.shift() ?? '';
    const path = family.pathOf(segments);
    const method = request.method === 'HEAD' ? 'GET' : (request.method as Method);
    if (method !== 'GET') findResource(family.resources, path, method);
    const value = method === 'PUT' || method === 'PATCH' ? jsonOf(request) : undefined;
    runCommand(family, { actor: request.principal, method, id, path, value, headers, fields }, reply);
  };

  const config = { rawBody: true };
  for (const resource of family.resources) {
    const url = [family.url, ...resource.pattern].join('/');
    for (const method of resource.methods) {
      // The commands check their own input, to fail with Ditto's codes.
      const describe = (): FastifySchema => family.describe(resource, method);
      app.route({ method, url, handler, config: { ...config, describe } });
    }
  }
  // Trailing slashes, and what deserves a 404 or 405 of Ditto's.
  app.route({ method: METHODS, url: `${family.url}/*`, schema: { hide: true }, config, handler });
  refuseOtherMethods(app, family.url, family.resources[0]?.methods ?? []);
}

export function refuseOtherMethods(app: App, url: string, allowed: readonly string[]): void {
  app.route({
    method: METHODS.filter((method) => !allowed.includes(method)),
    url,
    schema: { hide: true },
    config: { rawBody: true },
    handler: () => {
      throw methodNotAllowed(allowed);
    },
  });
}

/** Runs a command and sends its outcome. It gives Fastify no promise, whose end it would watch at some cost. */
export function runCommand(
  family: Pick<Family, 'run' | 'acks'>,
  command: DittoCommand,
  reply: FastifyReply,
): void {
  const delivery = deliveryOf(command.headers, command.method === 'GET');
  const correlationId = command.headers['correlation-id'];
  if (correlationId !== undefined)
    reply.header('correlation-id', correlationId.replace(/[^\x20-\x7e]/gu, '?'));
  else if (command.method !== 'GET') reply.header('correlation-id', randomUUID());
  const refuse = (error: Error): void => void reply.send(error);
  if (family.acks && delivery.customAcks.length > 0) {
    runAcknowledged(family, family.acks, command, delivery, reply).catch(refuse);
    return;
  }
  const outcome = family.run(command);
  if (outcome instanceof Promise)
    outcome.then((settled) => send(reply, command, delivery, settled)).catch(refuse);
  else send(reply, command, delivery, outcome);
}

async function runAcknowledged(
  { run }: Pick<Family, 'run'>,
  acknowledgements: Acknowledgements,
  command: DittoCommand,
  delivery: Delivery,
  reply: FastifyReply,
): Promise<FastifyReply> {
  const headers = { 'correlation-id': String(reply.getHeader('correlation-id')), ...command.headers };
  const acks = await whileAsking(reply, (gone) =>
    writeAndGather(acknowledgements, { ...command, headers }, delivery, gone, async (asking) => run(asking)),
  );
  const persisted = acks[TWIN_PERSISTED];
  if (persisted?.status === 201) persisted.headers.location = locationOf(reply.request, command.id);
  return sendAcks(reply, acks, delivery.responseRequired);
}

function send(reply: FastifyReply, { id }: DittoCommand, delivery: Delivery, outcome: Outcome): void {
  if (!delivery.responseRequired) return void reply.code(202).send();
  if (outcome.etag !== undefined) reply.header('etag', outcome.etag);
  if (outcome.headers !== undefined) reply.headers(outcome.headers);
  if (outcome.status === 201) reply.header('location', locationOf(reply.request, id));
  reply.code(outcome.status);
  if (outcome.value === undefined) reply.send();
  else reply.type('application/json; charset=utf-8').send(textOf(outcome.value));
}

/** A twin is serialised once however often it is read. */
function textOf(value: Json): string {
  return isObject(value) && value.thingId !== undefined ? stringifyStored(value) : stringifyJson(value);
}

function locationOf(request: FastifyRequest, id: string): string {
  const [path] = splitUrl(request.url);
  const target = request.method === 'POST' ? `${path.replace(/\/$/, '')}/${id}` : path;
  const plain = target.replace(/%([0-7][\da-f])/gi, (escaped, hex: string) => {
    const character = String.fromCharCode(Number.parseInt(hex, 16));
    return NEEDS_NO_ESCAPE.test(character) ? character : escaped;
  });
  return `${request.protocol}://${request.host}${plain}`;
}
