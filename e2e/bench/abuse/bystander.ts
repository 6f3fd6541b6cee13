// A well-behaved client, in a process of its own so that making the abuse does not slow it down.
// For each line on standard input it prints its waits since the line before.
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';

const PAUSE_MS = 10;
const { THING_URL: url = '', AUTHORIZATION: authorization = '' } = process.env;
const headers = { authorization, 'content-type': 'application/json' };
let waits: number[] = [];
let failures = 0;

createInterface({ input: process.stdin }).on('line', () => {
  console.log(JSON.stringify({ waits, failures }));
  [waits, failures] = [[], 0];
});

for (let count = 0; ; count++) {
  const request = count % 2 === 0 ? { method: 'PUT', body: `{"attributes":{"count":${count}}}` } : {};
  const start = performance.now();
  const isAnswered = await fetch(url, { ...request, headers })
    .then((response) => response.text().then(() => response.ok))
    .catch(() => false);
  if (!isAnswered) failures++;
  // A long wait also counts for each request that would have been sent meanwhile.
  const wait = performance.now() - start;
  waits.push(wait);
  for (let rest = wait - PAUSE_MS; rest > PAUSE_MS; rest -= PAUSE_MS) waits.push(rest);
  await sleep(PAUSE_MS);
}
