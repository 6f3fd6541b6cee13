import { Type } from 'typebox';
import type { App } from '../../base/http/app.ts';
import { thingNotFound } from '../../core/twins/errors.ts';
import type { Guard } from '../../core/twins/guard.ts';
import { findThing } from '../../core/twins/record.ts';
import { type Commands, commandNotFound } from '../../link/commands/commands.ts';
import { CommandLog, CommandView, NewCommand } from '../../link/commands/schemas.ts';
import type { Store } from '../../storage/contract/collection.ts';

const PATH = '/api/fleet/devices/:thingId/commands';
const tags = ['Commands'];
const params = Type.Object({ thingId: Type.String() });

export function addCommandRoutes(
  { app, data, guard }: { app: App; data: Store; guard: Guard },
  commands: Commands,
): void {
  app.post(
    PATH,
    {
      schema: {
        tags,
        params,
        summary: 'Send a command without waiting for its reply',
        body: NewCommand,
        response: { 202: CommandView },
      },
    },
    async ({ principal, params: { thingId }, body }, reply) => {
      const { handle: _handle, ...command } = await commands.send(principal, thingId, body);
      return reply.code(202).send(command);
    },
  );

  app.get(
    PATH,
    { schema: { tags, params, summary: "A device's latest commands", response: { 200: CommandLog } } },
    ({ principal, params: { thingId } }) => {
      const items = commands.log(principal, thingId);
      if (items.length === 0 && !guard.sees(principal, findThing(data, thingId)))
        throw thingNotFound(thingId);
      return { items };
    },
  );

  app.get(
    `${PATH}/:id`,
    {
      schema: {
        tags,
        params: Type.Object({ ...params.properties, id: Type.String() }),
        summary: 'One command',
        response: { 200: CommandView },
      },
    },
    ({ principal, params: { thingId, id } }) => {
      const command = commands.log(principal, thingId).find((item) => item.id === id);
      if (!command) throw commandNotFound();
      return command;
    },
  );
}
