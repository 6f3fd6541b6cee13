// What a set holds from version 2 on, of the ways in which data is shown or leaves: boards, reports and connections.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { freePort } from '../support/processes.ts';
import type { Site } from './site.ts';

const FLEET = '/api/fleet';
/** A GIF of one pixel. */
export const PICTURE = Buffer.from('R0lGODlhAQABAAAAACwAAAAAAQABAAACAkQBADs=', 'base64');
export const CONNECTION = '/api/2/connections/archive';
export const CONNECTION_LOGIN = ['archivist', 'a-public-password'] as const;

/** What later tests need to find these again. */
export interface Outputs {
  readonly boardId: string;
  readonly pictureId: string;
  readonly wallSecret: string;
  readonly connectionPort: number;
}

export async function addOutputs(site: Site): Promise<Outputs> {
  const post = async (path: string, body: unknown) =>
    (await site.call('POST', `${FLEET}/${path}`, body)).body;

  const { id: pictureId } = await post('board-pictures', PICTURE);
  const plans = [{ siteId: 'oslo', pictureId, pins: [{ thingId: 'field:cabinet', x: 0.25, y: 0.5 }] }];
  const tiles = [
    { id: 'plan', type: 'plan', x: 0, y: 0, width: 8, height: 6, plans },
    { id: 'cold', type: 'gauge', x: 8, y: 0, width: 4, height: 6, property: 'cabinet/temperature' },
  ];
  const { id: boardId } = await post('boards', { name: 'Cold rooms', sharing: 'everyone', tiles });
  const link = await post('wall-links', { label: 'Loading bay', boardId, siteId: 'oslo' });

  await site.call('PUT', `${FLEET}/retention/type/freezer`, { days: 400, summaryDays: 3650 });
  const channel = await post('channels', { name: 'Auditor', kind: 'email', to: ['auditor@example.org'] });
  await post('reports/schedules', { siteId: 'oslo', every: 'month', channelId: channel.id });

  const connectionPort = await freePort();
  await site.call('PUT', CONNECTION, {
    connectionType: 'http-push',
    connectionStatus: 'closed',
    uri: `http://${CONNECTION_LOGIN.join(':')}@127.0.0.1:${connectionPort}`,
    targets: [
      { address: 'POST:/events', topics: ['_/_/things/twin/events'], authorizationContext: ['local:admin'] },
    ],
  });
  return { boardId, pictureId, wallSecret: new URL(link.url).hash.slice(1), connectionPort };
}

export async function saveReport({ server, folder }: Site): Promise<void> {
  const period = `from=${Date.now() - 86_400_000}&to=${Date.now()}`;
  const answer = await fetch(`${server.url}${FLEET}/sites/oslo/report?${period}`, {
    headers: server.admin.headers,
  });
  if (!answer.ok) throw new Error(await answer.text());
  writeFileSync(join(folder, 'report.zip'), Buffer.from(await answer.arrayBuffer()));
}

export function questionsAboutOutputs({ boardId }: Outputs): string[] {
  const paths = [`boards/${boardId}`, 'wall-links', 'retention', 'reports/schedules', 'reports/signer'];
  return [CONNECTION, ...paths.map((path) => `${FLEET}/${path}`)];
}
