import type { FastifySchema } from 'fastify';
import { type TSchema, Type } from 'typebox';
import type { Method, Resource } from '../../../core/entities/resource.ts';

type Notes = Record<string, string>;

const VERBS = { GET: 'Read', PUT: 'Set', PATCH: 'Merge a patch into', DELETE: 'Delete' };
const TAGS: Notes = {
  'if-match': 'Go on only if the entity tag is one of these.',
  'if-none-match': 'Go on only if the entity tag is none of these.',
};
const PAST: Notes = {
  'at-historical-revision': 'Read it as it was at this revision.',
  'at-historical-timestamp': 'Read it as it was at this ISO 8601 time.',
};
const EQUAL: Notes = { 'if-equal': 'update, skip, or for a patch skip-minimizing-merge.' };

export function optionalTexts(notes: Notes): TSchema {
  const fields = Object.entries(notes).map(([name, description]) => [
    name,
    Type.Optional(Type.String({ description })),
  ]);
  return Type.Object(Object.fromEntries(fields));
}

export interface Description {
  readonly tag: string;
  readonly idName: string;
  readonly value: TSchema;
  readonly body?: TSchema | undefined;
  readonly parameters: Notes;
  readonly headers: Notes;
}

/** The OpenAPI description of one method on a part of a thing or policy. */
export function describe({ pattern, noun }: Resource, method: Method, about: Description): FastifySchema {
  const names = [
    about.idName,
    ...pattern.filter((key) => /^[:*]/.test(key)).map((key) => key.replace(':', '')),
  ];
  const hasBody = method === 'PUT' || method === 'PATCH';
  return {
    summary: `${VERBS[method]} ${noun}`,
    tags: [about.tag],
    params: Type.Object(Object.fromEntries(names.map((name) => [name, Type.String()]))),
    querystring: optionalTexts(about.parameters),
    headers: optionalTexts({
      ...TAGS,
      ...(method === 'GET' && PAST),
      ...(hasBody && EQUAL),
      ...about.headers,
    }),
    ...(hasBody && { body: about.body ?? about.value }),
    ...(method === 'PATCH' && { consumes: ['application/merge-patch+json'] }),
    response: {
      ...(method === 'GET' ? { 200: about.value } : { 204: Type.Null({ description: 'Done.' }) }),
      ...(method === 'PUT' && { 201: about.value }),
    },
  };
}
