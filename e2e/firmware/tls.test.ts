import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { startMosquitto } from '../support/brokers.ts';
import { accepts, freePort, temporaryFolder, until } from '../support/processes.ts';
import { startServerProcess, twinseal } from '../support/server.ts';
import { needs } from '../support/tools.ts';
import { EXAMPLE_BUNDLE, needsMbedTls, runFirmware, untilSaid } from './support.ts';

function runWith(bundle: { broker: object }, broker: object) {
  const path = join(temporaryFolder(), 'bundle.json');
  writeFileSync(path, JSON.stringify({ ...bundle, broker: { ...bundle.broker, ...broker } }));
  return runFirmware([path]);
}

function selfSigned(name: string) {
  const [key, certificate] = ['key.pem', 'certificate.pem'].map((file) => join(temporaryFolder(), file));
  const args = ['req', '-x509', '-newkey', 'rsa:2048', '-nodes', '-subj', '/CN=broker'];
  execFileSync(
    'openssl',
    [...args, '-addext', `subjectAltName=${name}`, '-keyout', key!, '-out', certificate!],
    { stdio: 'pipe' },
  );
  return { configuration: `keyfile ${key}\ncertfile ${certificate}`, ca: readFileSync(certificate!, 'utf8') };
}

describe.runIf(await needsMbedTls())('the host build under TLS', () => {
  test("connects to the embedded broker by the server's own authority", async () => {
    const server = await startServerProcess();
    const { bundle } = await server.register('tls:embedded');
    await server.stop();
    const secure = twinseal(['serve'], { ...server.environment, TWINSEAL_TLS: 'true' });
    await until('the broker', () => accepts(Number(server.environment.TWINSEAL_MQTT_PORT)));

    const ca = readFileSync(join(server.dataDir, 'tls', 'ca.pem'), 'utf8');
    const firmware = runWith(bundle, { url: server.mqttUrl.replace('mqtt', 'mqtts'), ca });
    await untilSaid(firmware, 'stored the first reading');
    expect(await firmware.stop()).toBe(0);
    await secure.stop();
  });

  test.runIf(needs('mosquitto') && needs('openssl'))(
    'checks both the authority and the address',
    async () => {
      const [right, wrong] = [selfSigned('IP:127.0.0.1'), selfSigned('IP:127.0.0.2')];
      const ports = [await freePort(), await freePort()];
      const broker = await startMosquitto(
        [right, wrong]
          .map(({ configuration }, i) => `listener ${ports[i]} 127.0.0.1\n${configuration}`)
          .join('\n'),
      );
      for (const [port, ca, outcome] of [
        [ports[0], right.ca, 'Connected to'],
        [ports[0], wrong.ca, 'Certificate verification failed'],
        [ports[1], wrong.ca, 'Certificate verification failed'],
      ] as const) {
        const firmware = runWith(EXAMPLE_BUNDLE, { url: `mqtts://127.0.0.1:${port}`, ca });
        await untilSaid(firmware, `mqtts://127.0.0.1:${port}`);
        expect(firmware.stdout).toContain(outcome);
        await firmware.stop();
      }
      await broker.stop();
    },
  );
});
