import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { WebSocket } from 'ws';
import { Client } from '../../apps/twin-server/src/base/cli/client.ts';
import { issueAuthority, issueForServer } from '../../apps/twin-server/src/base/tls/issue.ts';
import { accepts, freePort, ROOT, run, temporaryFolder, untilReady } from '../support/processes.ts';
import { ADMIN_PASSWORD, type ServerProcess, startServerProcess } from '../support/server.ts';
import { findTool, needs } from '../support/tools.ts';

/** Runs nginx, on loopback, around the given `http` block. */
async function startNginx(port: number, site: string) {
  const folder = temporaryFolder();
  const scratch = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map(
    (kind) => `${kind}_temp_path ${kind};`,
  );
  const main = `daemon off; master_process off; pid nginx.pid; events {}`;
  writeFileSync(join(folder, 'nginx.conf'), `${main} http { access_log off; ${scratch.join('')} ${site} }`);
  const running = run(findTool('nginx')!, ['-p', folder, '-c', 'nginx.conf', '-e', 'stderr']);
  await untilReady(running, () => accepts(port));
}

async function expectEventsToFlow(server: ServerProcess, client: Client) {
  const stream = await client.open('GET', '/api/2/things', undefined, { accept: 'text/event-stream' });
  let received = '';
  stream.on('data', (chunk) => {
    received += chunk;
  });
  const thingId = `proxy:${new URL(client.url).port}`;
  await server.admin.put(`/api/2/things/${thingId}`, {});
  // One small event would stay in the proxy's buffer if it were buffering.
  await expect.poll(() => received).toContain(thingId);
  stream.destroy();
}

describe.runIf(needs('nginx'))('behind nginx', () => {
  let server: ServerProcess;
  let client: Client;
  let ca: string;

  beforeAll(async () => {
    const [port, folder] = [await freePort(), temporaryFolder()];
    const url = `https://127.0.0.1:${port}`;
    server = await startServerProcess({ TWINSEAL_PUBLIC_URL: url, TWINSEAL_TRUST_PROXY: 'loopback' });
    const authority = await issueAuthority();
    const { cert, key } = await issueForServer(authority, ['127.0.0.1']);
    ca = authority.cert;
    for (const [name, text] of Object.entries({ fullchain: cert, privkey: key, ca })) {
      writeFileSync(join(folder, `${name}.pem`), text);
    }
    const example = readFileSync(join(ROOT, 'deploy/nginx.conf'), 'utf8')
      .replace('listen 443', `listen 127.0.0.1:${port}`)
      .replace('127.0.0.1:8080', new URL(server.url).host)
      .replaceAll('/etc/ssl/twinseal', folder);
    await startNginx(port, example);
    client = new Client({ url, password: ADMIN_PASSWORD, caFile: join(folder, 'ca.pem') }, {});
  });

  test('the example carries a login, and a WebSocket on its cookie', async () => {
    const login = JSON.stringify({ name: 'admin', password: ADMIN_PASSWORD });
    const { headers } = await client.open('POST', '/api/fleet/login', login, {
      'x-forwarded-for': '192.0.2.9',
    });
    expect(headers['set-cookie']![0]).toContain('Secure');
    expect(headers['strict-transport-security']).toContain('max-age');
    const { items } = await client.call('GET', '/api/fleet/audit?action=login');
    expect(items[0].detail.address).toBe('127.0.0.1');

    const cookie = headers['set-cookie']![0].split(';')[0];
    const socket = new WebSocket(`${client.url}/ws/2`, { ca, origin: client.url, headers: { cookie } });
    await once(socket, 'open');
    socket.send('START-SEND-EVENTS');
    expect(String(await once(socket, 'message'))).toContain('START-SEND-EVENTS:ACK');
    socket.terminate();
  });

  test('the example does not hold events back', () => expectEventsToFlow(server, client));

  test("nor do nginx's defaults", async () => {
    const port = await freePort();
    await startNginx(port, `server { listen 127.0.0.1:${port}; location / { proxy_pass ${server.url}; } }`);
    await expectEventsToFlow(
      server,
      new Client({ url: `http://127.0.0.1:${port}`, password: ADMIN_PASSWORD }, {}),
    );
  });
});
