import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { freePort, type Running, run, temporaryFolder, untilReady } from './processes.ts';

/** InfluxDB 1 on loopback, open to anyone. */
export async function startInflux() {
  const [folder, port] = [temporaryFolder(), await freePort()];
  const [file, url] = [join(folder, 'influxdb.conf'), `http://127.0.0.1:${port}`];
  writeFileSync(
    file,
    `reporting-disabled = true
     reporting-enabled = false
     bind-address = "127.0.0.1:${await freePort()}"
     [meta]
     dir = "${folder}/meta"
     [data]
     dir = "${folder}/data"
     wal-dir = "${folder}/wal"
     [monitor]
     store-enabled = false
     [http]
     bind-address = "127.0.0.1:${port}"
     log-enabled = false`,
  );

  async function launch(): Promise<Running> {
    const running = run('influxd', ['-config', file]);
    await untilReady(running, () =>
      fetch(`${url}/ping`).then(
        ({ ok }) => ok,
        () => false,
      ),
    );
    return running;
  }

  let running = await launch();
  return {
    url,
    /** The series of a statement's result, with times in ms. */
    async query(statement: string): Promise<unknown> {
      const body = new URLSearchParams({ q: statement, epoch: 'ms' });
      return JSON.parse(await (await fetch(`${url}/query`, { method: 'POST', body })).text()).results[0]
        .series;
    },
    kill: () => running.stop('SIGKILL'),
    async start(): Promise<void> {
      running = await launch();
    },
  };
}
