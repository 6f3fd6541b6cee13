import { Readable } from 'node:stream';
import { Type } from 'typebox';
import type { Needs } from '../feature.ts';
import { LOADER_BYTES, LOADER_FILES, MAX_IMAGE_BYTES } from './limits.ts';
import { listReleaseKeys, replaceReleaseKey } from './release-keys.ts';
import type { Releases } from './releases.ts';
import { Release, ReleaseKeyList, ReleaseKeyView, ReleaseList, ReleaseName, Signed } from './schemas.ts';

const RELEASES = '/api/fleet/firmware/releases';
const KEYS = '/api/fleet/firmware/keys';
const tags = ['Firmware'];
const ofRelease = { board: ReleaseName, version: ReleaseName };
const forAdmins = { role: 'admin' } as const;

function bytesOf(body: unknown): Buffer {
  return Buffer.isBuffer(body) ? body : Buffer.alloc(0);
}

export function addReleaseRoutes({ app, data }: Needs<'app' | 'data'>, releases: Releases): void {
  app.get(
    RELEASES,
    { schema: { tags, summary: 'List releases', response: { 200: ReleaseList } } },
    async () => ({
      items: await releases.list(),
    }),
  );

  app.post(
    RELEASES,
    {
      config: { ...forAdmins, rawBody: true },
      bodyLimit: MAX_IMAGE_BYTES,
      schema: {
        tags,
        summary: 'Publish the image in the body, with its signed manifest',
        querystring: Signed,
        response: { 201: Release },
      },
    },
    async ({ principal, query, body }, reply) =>
      reply.code(201).send(await releases.publish(principal, query, bytesOf(body))),
  );

  app.delete(
    `${RELEASES}/:board/:version`,
    { config: forAdmins, schema: { tags, summary: 'Delete a release', params: Type.Object(ofRelease) } },
    async ({ principal, params }, reply) => {
      await releases.remove(principal, params);
      return reply.code(204).send();
    },
  );

  for (const file of LOADER_FILES) {
    app.put(
      `${RELEASES}/:board/:version/${file}`,
      {
        config: { ...forAdmins, rawBody: true },
        bodyLimit: LOADER_BYTES[file],
        schema: { tags, summary: `Add the ${file} file, for blank boards`, params: Type.Object(ofRelease) },
      },
      async ({ principal, params, body }, reply) => {
        await releases.addLoaderFile(principal, params, file, bytesOf(body));
        return reply.code(204).send();
      },
    );
  }

  app.get(
    `${RELEASES}/:board/:version/:file`,
    {
      config: { role: 'operator' },
      schema: {
        tags,
        summary: "Download one of a release's files",
        params: Type.Object({ ...ofRelease, file: Type.Enum(['image', ...LOADER_FILES]) }),
      },
    },
    async ({ params }, reply) => {
      const { size, parts } = await releases.open(params, params.file);
      return reply
        .type('application/octet-stream')
        .header('content-length', size)
        .header(
          'content-disposition',
          `attachment; filename="${params.board}-${params.version}-${params.file}.bin"`,
        )
        .send(Readable.from(parts, { objectMode: false }));
    },
  );

  app.get(
    KEYS,
    { schema: { tags, summary: 'List release keys', response: { 200: ReleaseKeyList } } },
    async ({ principal }) => ({
      items: await listReleaseKeys(data, principal),
    }),
  );

  app.post(
    KEYS,
    {
      config: forAdmins,
      schema: {
        tags,
        summary: 'Replace a release key by a step that it has signed',
        body: Signed,
        response: { 200: ReleaseKeyView },
      },
    },
    ({ principal, body }) => replaceReleaseKey(data, principal, body),
  );
}
