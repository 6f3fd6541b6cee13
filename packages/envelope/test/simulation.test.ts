import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { build } from 'esbuild';
import { afterAll, describe, expect, test } from 'vitest';
import { MUST_BE_SEEN } from './support/schedule.ts';

const SCHEDULES = 1000;
const CHUNK = 250;
const folder = mkdtempSync(join(tmpdir(), 'twinseal-simulation-'));
afterAll(() => rmSync(folder, { recursive: true }));

let builds = 0;

/** Bundles the simulation, with one piece of the source replaced if asked. The product needs no test switches. */
async function loadSimulation(file?, guard?, replacement?) {
  const outfile = join(folder, `${builds++}.cjs`);
  const target = file && join(import.meta.dirname, '../src', file);
  const source = target && readFileSync(target, 'utf8');
  if (source) expect(source.split(guard), `${file} must hold the guard once`).toHaveLength(2);
  const mutate = ({ path }) =>
    path === target ? { contents: source.replace(guard, replacement), loader: 'ts' } : null;
  await build({
    entryPoints: [join(import.meta.dirname, 'support/schedule.ts')],
    bundle: true,
    platform: 'node',
    outfile,
    plugins: [{ name: 'mutate', setup: (bundler) => bundler.onLoad({ filter: /\.ts$/ }, mutate) }],
  });
  return createRequire(import.meta.url)(outfile).runSchedule;
}

describe('behind a hostile broker, G1 to G10 hold', async () => {
  const runSchedule = await loadSimulation();
  const starts = Array.from({ length: Math.ceil(SCHEDULES / CHUNK) }, (_, index) => index * CHUNK);

  test.each(starts)(`for ${CHUNK} seeds from %i`, async (start) => {
    const [met, seenInAll] = [new Set(), new Set()];
    for (let seed = start; seed < start + CHUNK; seed++) {
      const { violations, kinds, seen } = await runSchedule(seed);
      expect(violations, `seed ${seed}`).toEqual([]);
      for (const kind of kinds) met.add(kind);
      for (const name of seen) seenInAll.add(name);
    }
    expect([...seenInAll]).toEqual(expect.arrayContaining(MUST_BE_SEEN));
    expect([...met].sort()).toEqual([
      'auth-failure',
      'duplicate',
      'malformed',
      'outdated-key',
      'replay',
      'stale-session',
    ]);
  });
});

// biome-ignore format: one guard a line
const GUARDS = [
  ['G1', 'the tag check', 'cipher/ascon.ts', 'difference === 0', 'true'],
  ['G1', 'the header as associated data', 'wire/frames.ts', 'data[9 + i] = frame[i] ?? 0', ''],
  ['G1', "the server's replay window", 'server/server-end.ts', '!session.channel.accept(counter)', '!session.channel.accept(counter) && false'],
  ['G1', "the device's replay window", 'device/device-end.ts', '!session.channel.accept(counterOf(frame))', 'false'],
  ['G1', 'rising tickets', 'server/server-end.ts', 'ticket <= (latest?.ticket ?? 0)', 'false'],
  ['G2', 'a new secret at each start', 'server/tickets.ts', 'this.#environment.random(32)', '32'],
  ['G2', 'a key for each direction', 'wire/channel.ts', 'direction === UP ? 7 : 23', '7'],
  ['G2', 'one welcome per challenge', 'device/dialler.ts', 'again.\n      this.#hellos = [];', ''],
  ['G2', 'a fresh challenge', 'device/dialler.ts', 'this.#host.random(16)', 'new Uint8Array(16)'],
  ['G3', 'the ledger of settled readings', 'ledger.ts', 'sequence < next ||', ''],
  ['G3', 'the ledger of readings beyond a gap', 'ledger.ts', 'first <= sequence && sequence <= last', 'false'],
  ['G3', 'the record of newer values', 'ledger.ts', 'return newer.some(', 'return [].some('],
  ['G3', 'acknowledging only what is settled', 'server/conversation.ts', 'acknowledge(session, counter, next)', 'acknowledge(session, counter, next + 1)'],
  ['G3', "a reading's age", 'server/conversation.ts', 'sentAt - age', 'sentAt'],
  ['G3', "the numbers of a log's records", 'backlog/ledger.ts', 'number < ledger.next ||', ''],
  ['G3', 'leaving out records that came live', 'backlog/ledger.ts', 'sequence === null', 'true'],
  ['G3', "making up for a boot's failed note", 'backlog/ledger.ts', 'context.live ?? null', 'null'],
  ['G3', 'keeping records until they are acknowledged', 'backlog/backlog.ts', 'this.#log.release(next)', 'this.#log.release(next + 1)'],
  ['G4', 'command numbers', 'device/answers.ts', 'number <= session.commandNumber', 'false'],
  ['G4', 'the deadline check', 'device/answers.ts', 'host.monotonic() >= deadline', 'false'],
  ['G4', 'the allowance for drift', 'server/device-clock.ts', 'driftPpm / 1e6', '0'],
  ['G4', 'matching a reply to its command', 'server/commands.ts', 'sent?.number !== number', '!sent'],
  ['G5', 'the handle as associated data', 'wire/frames.ts', 'address[i] ?? 0', '0'],
  ['G6', "a hint's binding to a recent frame", 'device/device-end.ts', 'isForUs && this.#delivery', 'this.#delivery'],
  ['G6', 'one answer per hello', 'server/server-end.ts', 'answeredAt !== undefined', 'false'],
  ['G6', 'sending missed readings again', 'device/delivery.ts', '!this.#outbox.resend(counter)', 'true'],
  ['G7', 'storing the key before using it', 'device/keyring.ts', '!this.#host.storeKeys?.(keys)', 'false'],
  ['G7', 'promotion of the pending key', 'server/server-end.ts', 'keyVersion === device.key.version', 'true'],
  ['G8', 'encryption', 'cipher/suites.ts', "'ascon-aead128': {", "'ascon-aead128': { seal: (k, c, d, p) => concat(p, k), open: (k, c, d, s) => s.subarray(0, -16) }, unused: {"],
  ['G9', 'the grace for duplicates', 'server/recent.ts', 'DUPLICATE_MS = 10_000', 'DUPLICATE_MS = 0'],
  ['G9', 'the grace for old sessions', 'server/refusals.ts', 'STALE_MS = 60_000', 'STALE_MS = 0'],
  ['G10', 'the signature', 'update/statements.ts', "return verify(", 'return true || verify('],
  ['G10', 'the hash', 'update/updater.ts', 'this.#host.hash(size) !== sha256', 'false'],
  ['G10', "the board's name", 'update/updater.ts', 'board !== this.#host.board', 'false'],
  ['G10', 'the security version', 'update/updater.ts', 'securityVersion < this.#record.securityVersion', 'false'],
  ['G10', 'storing it before the handover', 'update/updater.ts', 'this.#host.save({ ...this.#record, securityVersion });', ''],
];

test.each(GUARDS)('%s fails without %s', async (guarantee, _name, file, guard, replacement) => {
  const runSchedule = await loadSimulation(file, guard, replacement);
  const breaks = async (seed) =>
    (await runSchedule(seed)).violations.some((text) => text.startsWith(`${guarantee}:`));
  let seed = 0;
  while (seed < 500 && !(await breaks(seed))) seed++;
  expect(seed).toBeLessThan(500);
});
