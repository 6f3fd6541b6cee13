import { Type } from 'typebox';
import type { App } from '../../base/http/app.ts';
import type { Core } from '../../main/core.ts';

/** What the server needs in order to work, by name. `/health` fails while one of them is false. */
export type Readiness = Map<string, () => boolean | Promise<boolean>>;

const tags = ['Operations'];
const Health = Type.Object({
  status: Type.Enum(['UP', 'DOWN']),
  waitingFor: Type.Optional(Type.Array(Type.String())),
});

export function addHealthRoute(app: App, { data }: Core): Readiness {
  const readiness: Readiness = new Map();
  readiness.set(
    'database',
    () =>
      data.catchUp?.().then(
        () => true,
        () => false,
      ) ?? true,
  );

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
  return readiness;
}
