// What each route of the API takes and answers. `pnpm typecheck` writes openapi.d.ts from the server.

import type { paths } from './openapi.d.ts';

export type Method = 'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE';

/** The routes that take a method, such as `/api/fleet/devices/{thingId}`. */
export type Route<M extends Method> = {
  [R in keyof paths]: paths[R][Lowercase<M>] extends undefined ? never : R;
}[keyof paths];

type Operation<M extends Method, R extends keyof paths> = paths[R][Lowercase<M>];
type Values<T> = T[keyof T];

type Body<O> = O extends { requestBody: { content: infer Content } }
  ? { body: Values<Content> }
  : { body?: never };

/** What goes into the address: `path` and `query`. */
export type Address<M extends Method, R extends keyof paths> =
  Operation<M, R> extends { parameters: infer P } ? Omit<P, 'header' | 'cookie'> : never;

export type Input<M extends Method, R extends keyof paths> = Address<M, R> & Body<Operation<M, R>>;

/** An argument that may be left out when none of its parts is required. */
export type Argument<T> = Record<never, never> extends T ? [input?: T] : [input: T];

type JsonOf<Response> = Response extends { content: { 'application/json': infer Json } }
  ? Exclude<Json, string>
  : null;

/** The JSON of a success. It is `unknown` for a route with no response schema. */
export type Answer<M extends Method, R extends keyof paths> =
  Operation<M, R> extends { responses: infer Responses }
    ? '2XX' extends keyof Responses
      ? unknown
      : JsonOf<Responses[keyof Responses & (200 | 201 | 202 | 204)]>
    : never;
