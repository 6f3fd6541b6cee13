import { afterAll, beforeAll, expect, test } from 'vitest';
import { ALGORITHMS } from '../../src/tools/lab/model/algorithms.ts';
import { TARGET_IDS } from '../../src/tools/lab/model/plan.ts';
import { Transcript } from '../../src/tools/lab/model/transcript.ts';
import { startTestServer, type TestServer } from '../support/server.ts';

const PROJECT = '/api/fleet/lab/reports/project';
let server: TestServer;
beforeAll(async () => {
  server = await startTestServer();
});
afterAll(() => server.stop());

const report = async (query = '') => JSON.parse((await server.admin.get(PROJECT + query)).text);
const messageOf = ({ results }, target: string, algorithm: string) =>
  results
    .find((result) => result.target === target && result.algorithm === algorithm)
    .messages.find(({ size }) => size === 16);

test("the project's results have figures or a reason for every algorithm on every target", async () => {
  const { algorithms, targets, results } = await report();
  expect(algorithms).toEqual(ALGORITHMS);
  expect(targets.map(({ id }) => id)).toEqual(TARGET_IDS);
  expect(results).toHaveLength(ALGORITHMS.length * TARGET_IDS.length);
  expect(results.filter(({ messages, skipped }) => messages.length === 0 && !skipped)).toEqual([]);
});

test('energy and battery life follow from the count, the clock and the current', async () => {
  const query = '?volts=3&milliamps=60&megahertz=100&batteryMilliampHours=240&sleepMicroamps=0';
  const message = messageOf(
    await report(`${query}&intervalSeconds=1&awakeMilliseconds=99`),
    'esp32',
    'gift-cofb',
  );
  const seconds = message.seal.mean / 100e6;
  expect(message.estimatedNanowattHours).toBeCloseTo((0.18 * seconds * 1e9) / 3600);
  expect(message.estimatedBatteryDays).toBeCloseTo(240 / (60 * (seconds + 0.099)) / 24);
  expect(messageOf(await report(), 'esp32', 'gift-cofb')).not.toHaveProperty('estimatedNanowattHours');
});

test('any algorithm can be the one to compare with, and only timed figures are tested', async () => {
  const found = await report('?against=aes-128-gcm');
  const [ascon, aes] = ['ascon-aead128', 'aes-128-gcm'].map((id) => messageOf(found, 'esp32', id));
  expect(ascon.comparison).toEqual({ ratio: ascon.seal.mean / aes.seal.mean });
  expect(aes.comparison).toBeUndefined();
  expect(messageOf(found, 'host', 'gift-cofb').comparison.welch.p).toBeLessThan(0.001);
});

test.each([
  [`${PROJECT}?against=rot13`, 400, 'lab:algorithm.unknown'],
  [`${PROJECT}?volts=3`, 400, 'lab:power.incomplete'],
  ['/api/fleet/lab/reports/own', 404, 'lab:report.notfound'],
])('%s is refused', async (url, status, error) => {
  expect((await server.admin.get(url)).body).toMatchObject({ status, error });
});

test('only an admin starts a run, and only within the limits', async () => {
  const operator = await server.addUser('olga', 'operator');
  expect((await operator.post('/api/fleet/lab/run', {})).status).toBe(403);
  for (const body of [{ sizes: [4097] }, { targets: ['--board=x'] }, { longRunSeconds: 121 }]) {
    expect((await server.admin.post('/api/fleet/lab/run', body)).status).toBe(400);
  }
});

test('figures do not count when the answers are not the published ones', () => {
  const transcript = new Transcript();
  transcript.add('lab 1 cycles 1\nanswer 00\nchecked gift_cofb yes\nchecked sha_256 no\nchecked none yes\n');
  for (const name of ['gift_cofb', 'sha_256', 'none']) transcript.add(`sample ${name} seal 16 2 100\n`);
  const [gift, sha, none] = ['gift-cofb', 'sha-256', 'none'].map((id) =>
    transcript.result(id, 'board', [16]),
  );
  for (const result of [gift, sha])
    expect(result).toMatchObject({ failed: expect.any(String), messages: [] });
  expect(none.messages).toEqual([{ size: 16, seal: { mean: 50 } }]);
});
