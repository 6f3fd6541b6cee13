import type { FastifyRequest } from 'fastify';
import { type Path, parsePointer } from '../json/pointer.ts';
import { checkThingId } from '../things/ids.ts';

const THINGS = '/api/2/things';

/** What a request below `/api/2/things` is about. */
export interface Target {
  readonly thingId: string | undefined;
  readonly path: Path;
}

export function isAboutThings(request: FastifyRequest): boolean {
  return request.routeOptions.url?.startsWith(THINGS) === true;
}

export function targetOf(request: FastifyRequest): Target {
  const [pathname = ''] = request.url.split('?');
  const [id, ...rest] = pathname.split('/').slice(THINGS.split('/').length).map(decodeURIComponent);
  return { thingId: id ? checkThingId(id) : undefined, path: parsePointer(rest.join('/')) };
}

/** The query as it was sent, with no schema in between. */
export function parametersOf({ url }: FastifyRequest): URLSearchParams {
  const start = url.indexOf('?');
  return new URLSearchParams(start < 0 ? '' : url.slice(start + 1));
}
