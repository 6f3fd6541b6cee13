import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { createServer as createTcpServer } from 'node:net';
import { text } from 'node:stream/consumers';
import mqtt from 'mqtt';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { amend, replay, type Scenario, saveCorpus, titleOf } from '../ditto/corpus.ts';
import type { Difference } from '../ditto/differences.ts';
import { startMosquitto } from '../support/brokers.ts';
import { until } from '../support/processes.ts';
import { startServerProcess } from '../support/server.ts';
import { needs } from '../support/tools.ts';

// Requests and traffic recorded with Eclipse Ditto 3.9.6.
const read = (name: string) => readFileSync(new URL(`../ditto/fixtures/${name}`, import.meta.url), 'utf8');

const SETTLE_MS = 20_000;
const forbidden = { status: 403 };
const failedStatus = {
  type: 'connectivity.responses:retrieveConnectionStatus',
  status: 200,
  connectionId: '{{c}}',
  connectionStatus: 'open',
  liveStatus: 'failed',
  recoveryStatus: 'ongoing',
  clientStatus: '<any>',
  targetStatus: '<any>',
};

/** docs/ditto.md explains each. */
function differencesIn(scenarios: Scenario[]): Record<string, Difference> {
  const answer = (name: string, step: number) =>
    scenarios.find((each) => each.name === name).steps[step - 1].expect;
  const masked = (step: number) => ({
    body: JSON.parse(
      JSON.stringify(answer('credentials are read back', step).body).replace(/s3cret|made-up/, '*****'),
    ),
  });
  const created = answer('invalid uris', 5);
  return {
    'connections/credentials are read back': {
      why: 'secrets are not shown again',
      answers: { 1: masked(1), 2: masked(2), 4: masked(4), 5: masked(5) },
    },
    'connections/only devops may': {
      why: 'an admin is a user like the others',
      answers: {
        ...Object.fromEntries([2, 3, 4, 5, 6, 7].map((step) => [step, forbidden])),
        9: { status: 404, body: { error: 'things:thing.notfound' } },
      },
    },
    'connections/invalid uris': {
      why: 'mqtt:// is taken',
      answers: { 2: { status: created.status, headers: { location: '<any>' }, body: '<any>' } },
    },
    'connections-open/kafka opened with no broker': {
      why: 'Kafka is not open without a broker',
      answers: {
        2: { status: 504, body: { error: 'connectivity:connection.failed' } },
        3: { body: failedStatus },
      },
    },
  };
}

describe.runIf(needs('mosquitto'))('as recorded with Ditto', () => {
  const requests: Record<string, unknown>[] = [];
  const hook = createServer(async (request, response) => {
    const { method, url, headers } = request;
    const body = await text(request);
    requests.push({ method, url, headers, ...(body && { body: JSON.parse(body) }) });
    response.end();
  });
  const hangsUp = createTcpServer((socket) => socket.destroy());
  const users = {};
  let server;
  let broker;

  const withPorts = (recorded: string) =>
    recorded
      .replaceAll(':18883', `:${broker.port}`)
      .replace(/:(?:18890|\{\{port\}\})/g, `:${hook.address().port}`)
      .replaceAll(':18891', `:${hangsUp.address().port}`);

  beforeAll(async () => {
    await Promise.all([hook, hangsUp].map((peer) => once(peer.listen(0, '127.0.0.1'), 'listening')));
    [server, broker] = await Promise.all([startServerProcess(), startMosquitto()]);
    for (const name of ['alice', 'bob']) users[name] = await server.addUser(name);
    users.devops = server.admin;
  });
  afterAll(async () => {
    await Promise.all([server.stop(), broker.stop()]);
    for (const peer of [hook, hangsUp]) peer.close();
  });

  describe('requests', () => {
    const all: Scenario[] = JSON.parse(read('connections.json'));
    const verdicts = new Map<string, string>();

    beforeAll(async () => {
      const scenarios: Scenario[] = JSON.parse(withPorts(read('connections.json')));
      const differences = differencesIn(scenarios);
      const subjects = Object.fromEntries(
        Object.entries(users).map(([name, { headers }]) => [name, { id: `local:${name}`, headers }]),
      );
      const alone = scenarios.filter(({ area }) => area === 'connections-list');
      const others = scenarios.filter((each) => !alone.includes(each) && !(titleOf(each) in differences));
      for (const chosen of [alone, [...others, ...amend(scenarios, differences)]]) {
        for (const verdict of await replay(saveCorpus(chosen), server.url, subjects, SETTLE_MS))
          verdicts.set(...verdict);
      }
    });

    test.each(all.map(titleOf))('%s', (title) => expect(verdicts.get(title)).toBe('pass'));
  });

  describe('traffic', () => {
    /** Ditto hands all of a request's headers on, and we only those that a target refers to. */
    const NOT_COMPARED =
      /^(?:host|x-ditto-pre-authenticated|user-agent|content-length|connection|message|description)$/;
    const VARYING = /^[\da-f]{8}-[\da-f-]{27}$|^\d{4}-\d\d-\d\dT|^"hash:|:t@\d+$/;

    /** Ditto sends a reader of a part nothing of a merge, and `extra` fields of a deletion that they may not read. */
    function forPartialReader(messages) {
      const rpm = { pump: { properties: { rpm: 1600 } } };
      const [created, first, second, , deleted] = messages;
      const merged = {
        ...second.payload,
        topic: second.payload.topic.replace('modified', 'merged'),
        headers: {
          ...second.payload.headers,
          'content-type': 'application/merge-patch+json',
          'entity-revision': 4,
        },
        path: '/features',
        value: rpm,
        extra: { features: rpm },
        revision: 4,
      };
      expect(deleted.payload.extra).toHaveProperty('attributes');
      return [created, first, second, { ...second, payload: merged }];
    }

    /** A reply is in Ditto's protocol, and we say so whatever the request's content type. */
    function withReplyTypes(messages) {
      for (const { properties } of messages)
        if (properties) properties.contentType = 'application/vnd.eclipse.ditto+json';
      return messages;
    }

    test.each(JSON.parse(read('connection-traffic.json')))('$name', async (recording) => {
      const { name, namespace, transcript } = recording;
      const filled = withPorts(JSON.stringify(transcript))
        .replaceAll('{{ns}}', namespace)
        .replace(/\{\{(alice|bob)\}\}/g, 'local:$1');
      const steps = JSON.parse(filled);
      const comparable = (messages) =>
        JSON.parse(JSON.stringify(messages), (key, value) => {
          if (NOT_COMPARED.test(key) || (key === 'x-shift' && !filled.includes('header:x-shift')))
            return undefined;
          return typeof value === 'string' && VARYING.test(value) ? '<any>' : value;
        });
      const heard = [];
      const published = new Set(steps.map(({ mqttPublish }) => mqttPublish?.topic));
      const client = await mqtt.connectAsync(broker.url, { protocolVersion: 5 });
      client.on('message', (topic, payload, { qos, retain, properties }) => {
        const correlationData = properties?.correlationData?.toString();
        if (!published.has(topic))
          heard.push({
            topic,
            qos,
            retain,
            properties: properties && { ...properties, correlationData },
            payload: JSON.parse(payload),
          });
      });
      await client.subscribeAsync(`${namespace}/#`, { qos: 1 });
      const isHttp = name.startsWith('http-push');
      const marker = `/${namespace}`;
      const received = () =>
        isHttp
          ? requests
              .filter(({ url }) => url.startsWith(marker))
              .map((each) => ({ ...each, url: each.url.slice(marker.length) }))
          : heard;

      let expected = steps.flatMap(({ mqttReceive, serverReceive }) => mqttReceive ?? serverReceive ?? []);
      if (name.includes('part of the thing')) expected = forPartialReader(expected);
      if (name.includes('source')) expected = withReplyTypes(expected);
      let [path, awaited] = ['', 0];
      for (const { http, answer, note, mqttPublish, mqttReceive } of steps) {
        if (note)
          await until(
            'the connection',
            async () => (await users.devops.get(`${path}/status`)).body.liveStatus === 'open',
          );
        if (mqttPublish) {
          const { topic, payload, qos, properties } = mqttPublish;
          const correlationData = Buffer.from(properties?.correlationData ?? '');
          const options = { qos, ...(properties && { properties: { ...properties, correlationData } }) };
          await client.publishAsync(
            topic,
            typeof payload === 'string' ? payload : JSON.stringify(payload),
            options,
          );
        }
        if (mqttReceive && name.includes('source'))
          await until(`reply ${++awaited}`, () => heard.length >= awaited, SETTLE_MS);
        if (!http) continue;
        const body =
          isHttp && http.as === 'devops' ? { ...http.body, uri: http.body.uri + marker } : http.body;
        const response = await users[http.as].call(http.method, http.path, body, http.headers);
        expect(response.status, response.text).toBe(answer.status);
        if (http.as === 'devops') path = response.headers.get('location');
        else if (http.method === 'GET') expect(response.body).toEqual(answer.body);
      }

      // Each target keeps its own order, and none waits for another.
      const byTarget = (messages) => {
        const targetOf = ({ topic, method }) => method ?? topic.split('/')[1];
        return comparable(messages).sort((a, b) => targetOf(a).localeCompare(targetOf(b)));
      };
      await expect.poll(() => byTarget(received())).toEqual(byTarget(expected));
      await users.devops.delete(path);
      await client.endAsync();
    });
  });
});
