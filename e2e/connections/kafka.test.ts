import { Consumer, Producer, stringDeserializers, stringSerializers } from '@platformatic/kafka';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { connect, setAttribute, source, target } from '../../apps/twin-server/test/connections/support.ts';
import { KAFKA_LOGIN, needsKafka, startKafka } from '../support/kafka/broker.ts';
import { type ServerProcess, startServerProcess } from '../support/server.ts';
import { countIn, countUp, expectAllInOrder } from './support.ts';

describe.runIf(needsKafka())('with Apache Kafka', () => {
  let kafka: Awaited<ReturnType<typeof startKafka>>;
  let server: ServerProcess;
  beforeAll(async () => {
    [kafka, server] = await Promise.all([startKafka(), startServerProcess()]);
  }, 300_000);
  afterAll(() => Promise.all([server.stop(), kafka.kill()]));

  const client = () => ({
    clientId: 'test',
    bootstrapBrokers: [`127.0.0.1:${kafka.port}`],
    autocreateTopics: true,
    retries: 20,
    retryDelay: 200,
  });
  const at = (port: number, login = '') => ({
    connectionType: 'kafka',
    uri: `tcp://${login}127.0.0.1:${port}`,
    specificConfig: { bootstrapServers: `127.0.0.1:${port}`, saslMechanism: 'plain' },
  });

  async function readAll(topic: string) {
    const consumer = new Consumer({
      ...client(),
      groupId: topic,
      deserializers: stringDeserializers,
      maxWaitTime: 100,
    });
    onTestFinished(() => consumer.close(true));
    const records = [];
    (await consumer.consume({ topics: [topic], mode: 'earliest' })).on('data', (record) =>
      records.push(record),
    );
    return records;
  }

  test('a source carries out commands and replies, misses none while the server is away, and logs in', async () => {
    const producer = new Producer({ ...client(), serializers: stringSerializers, compression: 'snappy' });
    onTestFinished(() => producer.close());
    const command = (name: string, device = 'order:a', value = setAttribute('order:a', name, 1)) => {
      const headers = { device, 'reply-to': 'replies', 'correlation-id': name };
      return producer.send({
        messages: [{ topic: 'orders', key: 'a', value, headers }],
      });
    };
    await server.admin.put('/api/2/things/order:a', {});
    await command('beforeTheConnection');
    const sources = [
      source('orders', { enforcement: { input: '{{ header:device }}', filters: ['{{ thing:id }}'] } }),
    ];
    const refused = await server.admin.post('/api/2/connections?dry-run=true', {
      ...at(kafka.loginPort, 'twinseal:guess@'),
      sources,
    });
    expect([refused.status, refused.body.message]).toEqual([
      504,
      expect.stringMatching(/SASL authentication failed/),
    ]);
    await connect(server.admin, 'orders', {
      ...at(kafka.loginPort, `${KAFKA_LOGIN.username}:${KAFKA_LOGIN.password}@`),
      sources,
    });

    await server.stop();
    await command('whileAway');
    await command('forAnother', 'order:b');
    const message = { topic: 'order/a/things/live/messages/open', path: '/inbox/messages/open' };
    await command('tooLate', 'order:a', JSON.stringify({ ...message, headers: { timeout: '0' } }));
    await server.start();
    const replies = await readAll('replies');
    await expect
      .poll(() =>
        Object.fromEntries(
          replies.map(({ headers, value }) => [headers.get('correlation-id'), JSON.parse(value).status]),
        ),
      )
      .toEqual({ whileAway: 201, forAnother: 400, tooLate: 408 });
    expect((await server.admin.get('/api/2/things/order:a/attributes')).body).toEqual({ whileAway: 1 });
    expect(server.process.stdout + server.process.stderr).not.toContain(KAFKA_LOGIN.password);
  });

  test("a target loses nothing when the broker is killed, and keeps each thing's order", async () => {
    const targets = [target('kafka', 'readings', { payloadMapping: ['PlainJson'] })];
    const connection = await connect(server.admin, 'kafka', { ...at(kafka.port), targets });
    const writers = countUp(() => server, ['kafka:a', 'kafka:b', 'kafka:c', 'kafka:d']);
    await expect.poll(async () => (await connection.summary()).lastHour.sent).toBeGreaterThan(20);
    await kafka.kill();
    await writers.advance(20);
    const last = await writers.stop();
    await expect.poll(connection.summary).toMatchObject({ state: 'failed' });
    await kafka.start();
    await connection.command('openConnection');

    const records = await readAll('readings');
    await expectAllInOrder(() => records.map(({ value }) => countIn(value)), last);
    expect(new Set(records.map(({ key, partition }) => `${key} ${partition}`)).size).toBe(4);
  });
});
