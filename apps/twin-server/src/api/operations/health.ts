import { Type } from 'typebox';
import type { App } from '../../base/http/app.ts';
import type { Readiness } from '../../base/readiness.ts';

const tags = ['Operations'];
const Health = Type.Object({
  status: Type.Enum(['UP', 'DOWN']),
  waitingFor: Type.Optional(Type.Array(Type.String())),
});

export function addHealthRoute(app: App, readiness: Readiness): void {
  app.get(
    '/health',
    {
      config: { public: true },
      schema: { tags, summary: 'Whether the server is ready', response: { 200: Health, 503: Health } },
    },
    async (_request, reply) => {
      const waitingFor: string[] = [];
      for (const [name, isReady] of readiness) if (!(await isReady())) waitingFor.push(name);
      return waitingFor.length === 0
        ? reply.send({ status: 'UP' })
        : reply.code(503).send({ status: 'DOWN', waitingFor });
    },
  );
}
