import { Readable } from 'node:stream';
import type { FastifyReply } from 'fastify';
import { Type } from 'typebox';
import type { Needs } from '../feature.ts';
import { BoardAccess } from './access.ts';
import type { Boards } from './boards.ts';
import { checkContent } from './checks.ts';
import type { BoardFeeds } from './feeds.ts';
import { MAX_BOARD_BYTES, MAX_PICTURE_BYTES } from './limits.ts';
import type { Pictures } from './pictures.ts';
import type { PictureRecord } from './record.ts';
import { Board, BoardChange, BoardList, LiveBoardQuery, NewBoard, Picture, SiteQuery } from './schemas.ts';

const BOARDS = '/api/fleet/boards';
const PICTURES = '/api/fleet/board-pictures';
const tags = ['Boards'];
const config = { role: 'operator' } as const;
const params = Type.Object({ id: Type.String() });
const bodyLimit = MAX_BOARD_BYTES;

export function addBoardRoutes(
  { app, data }: Needs<'app' | 'data'>,
  boards: Boards,
  feeds: BoardFeeds,
): void {
  app.get(
    BOARDS,
    { schema: { summary: 'List boards', tags, response: { 200: BoardList } } },
    async ({ principal }) => ({
      items: await boards.list(principal),
    }),
  );

  app.post(
    BOARDS,
    { config, bodyLimit, schema: { summary: 'Add a board', tags, body: NewBoard, response: { 201: Board } } },
    async ({ principal, body }, reply) => reply.code(201).send(await boards.add(principal, body)),
  );

  app.get(
    `${BOARDS}/:id`,
    { schema: { summary: 'One board', tags, params, querystring: SiteQuery, response: { 200: Board } } },
    ({ principal, params, query }) => boards.get(principal, params.id, query.site),
  );

  app.put(
    `${BOARDS}/:id`,
    {
      config,
      bodyLimit,
      schema: {
        summary: 'Replace a board, unless someone else has since',
        tags,
        params,
        body: BoardChange,
        response: { 200: Board },
      },
    },
    ({ principal, params, body }) => boards.replace(principal, params.id, body),
  );

  app.delete(
    `${BOARDS}/:id`,
    { config, schema: { summary: 'Delete a board, and end its wall links', tags, params } },
    async ({ principal, params }, reply) => {
      await boards.remove(principal, params.id);
      return reply.code(204).send();
    },
  );

  app.post(
    `${BOARDS}/:id/live`,
    {
      bodyLimit,
      schema: {
        summary: 'Follow all that a board shows, as server-sent events',
        tags,
        params,
        body: LiveBoardQuery,
      },
    },
    async ({ principal, params, body: { site, tiles } }, reply) => {
      if (tiles) checkContent(tiles);
      await feeds.open(reply, [params.id, site], {
        admit: (reader) => new BoardAccess(data, reader, principal).viewing(params.id, site),
        draft: tiles,
      });
    },
  );
}

export function sendPicture(reply: FastifyReply, pictures: Pictures, picture: PictureRecord): FastifyReply {
  return reply
    .type(picture.type)
    .header('content-length', picture.size)
    .send(Readable.from(pictures.bytesOf(picture), { objectMode: false }));
}

export function addPictureRoutes({ app, data }: Needs<'app' | 'data'>, pictures: Pictures): void {
  app.post(
    PICTURES,
    {
      config: { ...config, rawBody: true },
      bodyLimit: MAX_PICTURE_BYTES,
      schema: {
        summary: 'Upload the picture in the body, for a floor plan',
        tags,
        response: { 201: Picture },
      },
    },
    async ({ principal, body }, reply) =>
      reply.code(201).send(await pictures.add(principal, Buffer.isBuffer(body) ? body : Buffer.alloc(0))),
  );

  app.get(
    `${PICTURES}/:id`,
    { schema: { summary: 'One picture', tags, params } },
    async ({ principal, params }, reply) =>
      sendPicture(reply, pictures, await data.read((reader) => pictures.find(reader, principal, params.id))),
  );

  app.delete(
    `${PICTURES}/:id`,
    { config, schema: { summary: 'Delete a picture, also from the boards that show it', tags, params } },
    async ({ principal, params }, reply) => {
      await pictures.remove(principal, params.id);
      return reply.code(204).send();
    },
  );
}
