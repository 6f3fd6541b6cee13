import type { FastifyRequest } from 'fastify';
import { checkThingId } from '../../../base/ids/ids.ts';
import { type Path, parsePointer } from '../../../base/json/pointer.ts';
import { partsOf, splitUrl } from './request.ts';

export const THINGS = '/api/2/things';

/** What a request below `/api/2/things` is about. */
export interface Target {
  readonly thingId: string | undefined;
  readonly path: Path;
}

export function isAboutThings(request: FastifyRequest): boolean {
  return request.routeOptions.url?.startsWith(THINGS) === true;
}

export function targetOf(request: FastifyRequest): Target {
  const [id, ...rest] = partsOf(request).segments;
  return { thingId: id ? checkThingId(id) : undefined, path: parsePointer(rest.join('/')) };
}

/** The query as it was sent, with no schema in between. */
export function parametersOf({ url }: FastifyRequest): URLSearchParams {
  return new URLSearchParams(splitUrl(url)[1]);
}
