import type { FastifyRequest } from 'fastify';
import { Type } from 'typebox';
import { ApiError } from '../../base/errors.ts';
import { dashboardUrl } from '../../base/http/dashboard-url.ts';
import type { Needs } from '../feature.ts';
import type { BoardFeeds } from './feeds.ts';
import type { WallLinks } from './links.ts';
import { type Pictures, pictureNotFound } from './pictures.ts';
import { planFor } from './plans.ts';
import { pictureRecords } from './record.ts';
import { sendPicture } from './routes.ts';
import { IssuedWallLink, NewWallLink, WallLinkList } from './schemas.ts';

const LINKS = '/api/fleet/wall-links';
const WALL = '/api/fleet/wall';
const tags = ['Boards'];
const params = Type.Object({ id: Type.String() });
const description = "Needs a wall link's secret as its bearer token.";
/** For each link on each server, since the limits on users hold only after a login. */
const REQUESTS_PER_MINUTE = 300;

export function addLinkRoutes({ app, settings }: Needs<'app' | 'settings'>, links: WallLinks): void {
  app.get(
    LINKS,
    {
      schema: {
        summary: 'The wall links that you made, or whose board you may edit',
        tags,
        querystring: Type.Object({ board: Type.Optional(Type.String()) }),
        response: { 200: WallLinkList },
      },
    },
    async ({ principal, query }) => ({ items: await links.list(principal, query.board) }),
  );

  app.post(
    LINKS,
    {
      config: { role: 'operator' },
      schema: {
        summary: 'Make a link that shows a board with no login',
        tags,
        body: NewWallLink,
        response: { 201: IssuedWallLink },
      },
    },
    async ({ principal, body }, reply) => {
      const { secret, ...link } = await links.issue(principal, body);
      // A browser never sends what follows the #, so no log can hold it.
      return reply.code(201).send({ ...link, url: `${dashboardUrl(app, settings)}/wall#${secret}` });
    },
  );

  app.delete(
    `${LINKS}/:id`,
    { schema: { summary: 'Revoke a wall link', tags, params } },
    async (request, reply) => {
      await links.revoke(request.principal, request.params.id);
      return reply.code(204).send();
    },
  );
}

/** All that a link's secret opens. Neither route lets the screen choose what it reads. */
export function addWallRoutes(
  { app, data, vault, lifecycle }: Needs<'app' | 'data' | 'vault' | 'lifecycle'>,
  { links, feeds, pictures }: { links: WallLinks; feeds: BoardFeeds; pictures: Pictures },
): void {
  const requests = new Map<string, number>();
  lifecycle.every(60_000, () => requests.clear());

  async function linkOf({ headers }: FastifyRequest): Promise<string> {
    // So that a link made or revoked through another server counts at once.
    await Promise.all([data.catchUp?.(), vault.catchUp?.()]);
    const id = links.identify(headers.authorization?.replace(/^bearer +/i, '') ?? '');
    const count = (requests.get(id) ?? 0) + 1;
    requests.set(id, count);
    if (count <= REQUESTS_PER_MINUTE) return id;
    const message = `A wall link may make ${REQUESTS_PER_MINUTE} requests a minute.`;
    throw new ApiError(429, 'too.many.requests', message).withHeader('retry-after', '60');
  }

  app.get(
    `${WALL}/live`,
    { config: { public: true }, schema: { summary: "Follow a wall link's board", description, tags } },
    async (request, reply) => {
      const id = await linkOf(request);
      // Its streams count against the link and not its maker, and the feed itself ends them with the link.
      request.principal = { name: `wall link ${id}`, subject: `wall:${id}`, role: 'viewer', subjects: [] };
      request.onAccessEnd = () => () => undefined;
      await feeds.open(reply, id, { admit: (reader) => links.viewing(reader, id) });
    },
  );

  app.get(
    `${WALL}/pictures/:id`,
    {
      config: { public: true },
      schema: { summary: "A picture on a wall link's board", description, tags, params },
    },
    async (request, reply) => {
      const id = await linkOf(request);
      const picture = await data.read((reader) => {
        const viewing = links.viewing(reader, id);
        const isShown = viewing.board.tiles.some(
          (tile) =>
            tile.type === 'plan' && planFor(reader, viewing, tile.plans)?.pictureId === request.params.id,
        );
        return isShown ? reader.get(pictureRecords, request.params.id) : undefined;
      });
      if (!picture) throw pictureNotFound();
      return sendPicture(reply, pictures, picture);
    },
  );
}
