import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { connectDevice } from '@twinseal/device';
import { expect, test } from 'vitest';
import { issueAuthority, issueForServer } from '../../apps/twin-server/src/base/tls/issue.ts';
import { startReceiver } from '../../apps/twin-server/test/outbound/receivers.ts';
import { temporaryFolder } from '../support/processes.ts';
import { startServerProcess, twinseal } from '../support/server.ts';

test('from the command line, a sealed reading reaches a chat over HTTPS', { timeout: 180_000 }, async ({
  onTestFinished,
}) => {
  const authority = await issueAuthority();
  const chat = await startReceiver(200, await issueForServer(authority, ['127.0.0.1']));
  const impostor = await startReceiver(200, await issueForServer(authority, ['chat.example']));
  const caFile = join(temporaryFolder(), 'ca.pem');
  writeFileSync(caFile, authority.cert);
  const server = await startServerProcess({ NODE_EXTRA_CA_CERTS: caFile });
  onTestFinished(() => server.stop());
  async function cli(line: string, status = 0): Promise<string> {
    const running = twinseal([...line.split(' '), '--url', server.url], server.environment);
    expect(await running.exited, running.stderr).toBe(status);
    return running.stdout;
  }

  await Promise.all([
    cli(`channel add slack night --address ${chat.url}`),
    cli(`channel add slack impostor --address ${impostor.url}`),
  ]);
  const [refusal] = await Promise.all([
    cli('channel test impostor', 1),
    cli('rule add warm --value freezer/temp --above -10 --critical --channel night'),
  ]);
  expect(refusal).toContain('ERR_TLS_CERT_ALTNAME_INVALID');
  const device = await connectDevice((await server.register('cold:1')).path);
  onTestFinished(() => device.close());
  await device.report({ freezer: { temp: 4 } });
  await expect.poll(chat.bodies).toMatchObject([{ text: 'Critical: warm on cold:1' }]);

  const id = (await cli('alert list')).trim().split(/\s+/).at(-1);
  const [acknowledged, snoozed, log, rules] = await Promise.all(
    [
      `alert acknowledge ${id} --note defrost`,
      'alert snooze 5 --rule warm',
      'channel log night',
      'rule list',
    ].map((line) => cli(line)),
  );
  expect(acknowledged).toMatch(/freezer\/temp is 4, above -10 +admin/);
  expect(snoozed).toContain('Snoozed until');
  expect(log).toMatch(/Status 200 +Critical: warm/);
  expect(rules).toContain('freezer/temp above -10');
  await cli('rule pause warm');
  await expect.poll(() => chat.requests[1]?.body).toContain('because its rule was paused');
});
