import { Type } from 'typebox';
import type { App } from '../../base/http/app.ts';
import { thingNotFound } from '../../core/twins/errors.ts';
import { Guard } from '../../core/twins/guard.ts';
import { findThing } from '../../core/twins/record.ts';
import { type Commands, commandNotFound } from '../../link/commands/commands.ts';
import { CommandLog, CommandView, NewCommand } from '../../link/commands/schemas.ts';
import type { Store } from '../../storage/contract/collection.ts';

const PATH = '/api/fleet/devices/:thingId/commands';
const tags = ['Commands'];
const params = Type.Object({ thingId: Type.String() });

export function addCommandRoutes({ app, data }: { app: App; data: Store }, commands: Commands): void {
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
    ({ principal, params: { thingId } }) =>
      data.read((reader) => {
        const items = commands.log(reader, principal, thingId);
        if (items.length === 0 && !new Guard(reader).sees(principal, findThing(reader, thingId)))
          throw thingNotFound(thingId);
        return { items };
      }),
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
    async ({ principal, params: { thingId, id } }) => {
      const log = await data.read((reader) => commands.log(reader, principal, thingId));
      const command = log.find((item) => item.id === id);
      if (!command) throw commandNotFound();
      return command;
    },
  );
}
