import { execFileSync } from 'node:child_process';
import { chownSync, existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import pg from 'pg';
import { freePort, type Running, run, temporaryFolder, untilReady } from './processes.ts';
import { findTool } from './tools.ts';

/** PostgreSQL refuses to run as root. */
export function unprivileged(): { uid: number; gid: number } | undefined {
  if (process.getuid?.() !== 0) return undefined;
  const id = (flag: string): number => Number(execFileSync('id', [flag, 'nobody']));
  return { uid: id('-u'), gid: id('-g') };
}

/** Runs SQL on a connection of its own, and gives the rows of a single statement. */
export async function query<Row>(url: string, sql: string): Promise<Row[]> {
  const client = new pg.Client(url);
  await client.connect();
  return (await client.query(sql).finally(() => client.end())).rows;
}

/** A database as plain SQL, which `query` can run. */
export function dump(url: string, ...options: string[]): string {
  const text = execFileSync(findTool('pg_dump') ?? 'pg_dump', [
    '--inserts',
    '--no-owner',
    ...options,
    url,
  ]).toString();
  return text.replace(/^\\(un)?restrict .*\n/gm, '');
}

/** A PostgreSQL server of its own, on loopback. It goes on with the data in `folder`, if there is any. */
export async function startPostgres(folder = temporaryFolder()) {
  const [port, user] = [await freePort(), unprivileged()];
  const bin = dirname(findTool('initdb') ?? '');
  const options = { ...user, cwd: folder };
  if (user) chownSync(folder, user.uid, user.gid);
  if (!existsSync(join(folder, 'PG_VERSION'))) {
    execFileSync(
      join(bin, 'initdb'),
      ['-D', folder, '-U', 'twinseal', '-A', 'trust', '-E', 'UTF8', '--no-locale', '-N'],
      options,
    );
  }

  const urlOf = (database: string): string => `postgres://twinseal@127.0.0.1:${port}/${database}`;
  const execute = (sql: string): Promise<unknown> => query(urlOf('postgres'), sql);
  async function launch(): Promise<Running> {
    const running = run(
      join(bin, 'postgres'),
      ['-D', folder, '-p', `${port}`, '-h', '127.0.0.1', '-k', ''],
      options,
    );
    await untilReady(running, () =>
      execute('SELECT 1').then(
        () => true,
        () => false,
      ),
    );
    return running;
  }

  let running = await launch();
  let databases = 0;
  return {
    /** Of the database that every server has. */
    url: urlOf('postgres'),
    /** The URL of a new, empty database. */
    async createDatabase(): Promise<string> {
      const name = `twinseal${++databases}`;
      await execute(`CREATE DATABASE ${name}`);
      return urlOf(name);
    },
    get process(): Running {
      return running;
    },
    /** SIGQUIT is PostgreSQL's immediate stop: the next start recovers as from a crash. */
    stop: () => running.stop('SIGQUIT'),
    async start(): Promise<void> {
      running = await launch();
    },
  };
}

export type Postgres = Awaited<ReturnType<typeof startPostgres>>;
