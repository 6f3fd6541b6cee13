import { createHash } from 'node:crypto';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { freePort, ROOT, type Running, run, temporaryFolder, untilReady } from '../processes.ts';
import { needs } from '../tools.ts';

const POM = fileURLToPath(new URL('pom.xml', import.meta.url));
const COPY_JARS = 'org.apache.maven.plugins:maven-dependency-plugin:3.6.1:copy-dependencies';
/** A small heap, and only the quick compiler, so that it starts in a few seconds. */
const JVM = ['-Xmx256m', '-XX:+UseSerialGC', '-XX:TieredStopAtLevel=1'];

export const KAFKA_LOGIN = { username: 'twinseal', password: 'kafka-test-password' };

export const needsKafka = (): boolean => needs('mvn');

async function succeed(running: Running): Promise<void> {
  if ((await running.exited) !== 0) throw new Error(running.stdout + running.stderr);
}

/** The broker's jars, which are fetched from Maven Central once and kept until pom.xml changes. */
export async function classPath(): Promise<string> {
  const version = createHash('sha256').update(readFileSync(POM)).digest('hex').slice(0, 12);
  const folder = join(ROOT, 'node_modules/.cache', `kafka-${version}`);
  const stamp = join(folder, 'complete');
  if (!existsSync(stamp)) {
    await succeed(
      run('mvn', ['--quiet', '--batch-mode', '--file', POM, COPY_JARS, `-DoutputDirectory=${folder}`]),
    );
    writeFileSync(stamp, '');
  }
  return join(folder, '*');
}

/** One Apache Kafka broker on loopback. `port` is open to anyone, and `loginPort` wants SASL. */
export async function startKafka() {
  const [folder, jars] = [temporaryFolder(), await classPath()];
  const [port, loginPort, controllerPort] = [await freePort(), await freePort(), await freePort()];
  const file = join(folder, 'server.properties');
  const listeners = `PLAINTEXT://127.0.0.1:${port},SASL_PLAINTEXT://127.0.0.1:${loginPort}`;
  writeFileSync(
    file,
    `process.roles=broker,controller
     node.id=1
     controller.quorum.voters=1@127.0.0.1:${controllerPort}
     controller.listener.names=CONTROLLER
     listeners=${listeners},CONTROLLER://127.0.0.1:${controllerPort}
     listener.security.protocol.map=PLAINTEXT:PLAINTEXT,SASL_PLAINTEXT:SASL_PLAINTEXT,CONTROLLER:PLAINTEXT
     advertised.listeners=${listeners}
     sasl.enabled.mechanisms=PLAIN
     listener.name.sasl_plaintext.plain.sasl.jaas.config=org.apache.kafka.common.security.plain.PlainLoginModule required user_${KAFKA_LOGIN.username}="${KAFKA_LOGIN.password}";
     log.dirs=${join(folder, 'log')}
     log.cleaner.enable=false
     num.partitions=3
     offsets.topic.num.partitions=1
     offsets.topic.replication.factor=1
     group.initial.rebalance.delay.ms=0
     broker.heartbeat.interval.ms=300
     broker.session.timeout.ms=2000`,
  );
  const java = (...args: string[]): Running => run('java', [...JVM, '-cp', jars, ...args]);
  await succeed(
    java('kafka.tools.StorageTool', 'format', '--cluster-id', 'dHdpbnNlYWwtdGVzdC1pZA', '--config', file),
  );

  async function launch(): Promise<Running> {
    const { Admin } = await import('@platformatic/kafka');
    const running = java('kafka.Kafka', file);
    await untilReady(running, async () => {
      const admin = new Admin({ clientId: 'probe', bootstrapBrokers: [`127.0.0.1:${port}`], retries: 0 });
      const brokers = await admin.metadata({ topics: [] }).then(
        ({ brokers }) => brokers.size,
        () => 0,
      );
      await admin.close();
      return brokers > 0;
    });
    return running;
  }

  let running = await launch();
  return {
    port,
    loginPort,
    kill: () => running.stop('SIGKILL'),
    async start(): Promise<void> {
      running = await launch();
    },
  };
}
