import type { Needs } from '../feature.ts';
import { type LabelParts, Labels } from './labels.ts';
import { labelRecords } from './record.ts';
import { Claim, Claimed, Enrolment, LabelList, LabelParams, LabelRequest } from './schemas.ts';
import { waitingBoards } from './waiting.ts';

export const collections = [labelRecords];

const tags = ['Devices'];
const config = { role: 'operator' } as const;

export function install(parts: LabelParts & Needs<'app' | 'bindings'>): void {
  const { app, bindings } = parts;
  const labels = new Labels(parts);
  bindings.addFirst(waitingBoards(parts, labels));

  app.get(
    '/api/fleet/labels',
    { config, schema: { summary: 'The boards that wait to be claimed', tags, response: { 200: LabelList } } },
    ({ principal }) => labels.list(principal),
  );

  app.post(
    '/api/fleet/labels',
    {
      config,
      schema: {
        summary: 'Agree on a key with a board',
        tags,
        body: LabelRequest,
        response: { 201: Enrolment },
      },
    },
    async ({ principal, body }, reply) => reply.code(201).send(await labels.add(principal, body)),
  );

  app.post(
    '/api/fleet/labels/claim',
    {
      config,
      schema: {
        summary: "Register a board by its label's code",
        tags,
        body: Claim,
        response: { 201: Claimed },
      },
    },
    async ({ principal, body }, reply) => reply.code(201).send(await labels.claim(principal, body)),
  );

  app.delete(
    '/api/fleet/labels/:handle',
    {
      config,
      schema: { summary: 'Discard an unclaimed label', tags, params: LabelParams },
    },
    async ({ principal, params }, reply) => {
      await labels.discard(principal, params.handle);
      return reply.code(204).send();
    },
  );
}
