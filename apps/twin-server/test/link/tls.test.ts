import { once } from 'node:events';
import { connectDevice } from '@twinseal/device';
import { expect, onTestFinished, test } from 'vitest';
import { makePrincipal } from '../../src/core/identity/principal.ts';
import { findThing } from '../../src/core/twins/record.ts';
import { startTestServer } from '../support/server.ts';
import { online } from './support.ts';

test('with TLS on, a device reaches the embedded broker through the CA in its bundle, and no other way', async () => {
  const server = await startTestServer({ tls: true });
  onTestFinished(() => server.stop());
  const [bundle] = await server.parts.enrolment.register(makePrincipal('admin', 'admin'), [
    { thingId: 'link:tls' },
  ]);
  const { broker } = bundle!;
  expect(broker.url).toMatch(/^mqtts:/);

  for (const wrong of [{ ca: undefined }, { url: broker.url.replace('mqtts', 'mqtt') }]) {
    const refused = await connectDevice({ ...bundle!, broker: { ...broker, ...wrong } });
    if ('ca' in wrong) expect(String(await once(refused, 'problem'))).toContain('certificate');
    onTestFinished(() => refused.close());
  }
  const device = await online(bundle!);
  await device.report({ climate: { temperature: 4 } });
  await device.flush();
  expect((await server.parts.data.read((reader) => findThing(reader, 'link:tls')))?.thing.features).toEqual({
    climate: { properties: { temperature: 4 } },
  });
  expect(server.parts.transport.clients).toBe(1);
});
