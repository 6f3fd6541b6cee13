import { execFileSync } from 'node:child_process';
import { createHash, generateKeyPairSync, sign } from 'node:crypto';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { strToU8, unzipSync, zipSync } from 'fflate';
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { buildServer } from '../../../../scripts/build-server.ts';
import { copyFonts } from '../../../../scripts/copy-fonts.ts';
import { periodAround } from '../../src/base/time/calendar.ts';
import { clock } from '../../src/base/time/clock.ts';
import { Retention } from '../../src/core/retention/retention.ts';
import { noteIncident } from '../../src/core/twins/incidents.ts';
import { things } from '../../src/core/twins/record.ts';
import { prune } from '../../src/features/alerts/upkeep.ts';
import { Mailer } from '../../src/features/reports/mailer.ts';
import { Reports } from '../../src/features/reports/reports.ts';
import { Schedules } from '../../src/features/reports/schedules.ts';
import { verifyReport } from '../../src/features/reports/verify/verify.ts';
import { useFreezers } from '../alerts/support.ts';
import { DAY, expireAll, HOUR, log, MINUTE, settleAll, steady } from '../history/support.ts';
import { startMailServer } from '../outbound/receivers.ts';
import { setTime } from '../support/time.ts';

type Files = Record<string, Uint8Array>;

const mail = await startMailServer();
const fleet = useFreezers(mail.settings);
const folder = mkdtempSync(join(tmpdir(), 'twinseal-reports-'));
afterAll(async () => {
  await mail.stop();
  rmSync(folder, { recursive: true });
});

const ZONE = 'Asia/Kolkata';
const [start] = periodAround(Date.now() - 20 * DAY, 'day', ZONE);
const NAMES = ['冷蔵庫 二号', '냉장고', 'Холодильник', 'ثلاجة', 'מקרר', 'ตู้เย็น', 'प्रशीतक'];

async function download(
  query = `from=${start}&to=${Date.now() + HOUR}`,
  api = fleet.admin,
): Promise<Uint8Array> {
  const response = await fetch(`${fleet.server.url}/api/fleet/sites/pune/report?${query}`, {
    headers: api.headers,
  });
  expect(response.status).toBe(200);
  return new Uint8Array(await response.arrayBuffer());
}

function verify(zip: Uint8Array | Files, signer?: string) {
  const path = join(folder, 'report.zip');
  writeFileSync(path, zip instanceof Uint8Array ? zip : zipSync(zip, { level: 1 }));
  return verifyReport(path, signer);
}

const textOf = (bytes: Uint8Array) => Buffer.from(bytes).toString();
const rowsOf = (bytes: Uint8Array) => textOf(bytes).trim().split('\r\n').slice(1);
const pagesOf = (files: Files) =>
  execFileSync('pdftotext', ['-layout', '-', '-'], { input: files['report.pdf'] }).toString();
const edited = (bytes: Uint8Array, from: string | RegExp, to: string) =>
  strToU8(textOf(bytes).replace(from, to));

let files: Files;
let readings: string;

beforeAll(async () => {
  copyFonts();
  await buildServer('report-worker');
  await fleet.admin.post('/api/fleet/sites', { id: 'pune', name: 'Pune pharmacy', timeZone: ZONE });
  for (const [index, name] of ['Vaccines', ...NAMES].entries()) {
    await fleet.register(`ward:${index}`, { siteId: 'pune' });
    await fleet.admin.put(`/api/2/things/ward:${index}/attributes/name`, JSON.stringify(name), {
      'content-type': 'application/json',
    });
  }
  await fleet.register('ward:elsewhere');
  const points = steady(start - HOUR, 10 * MINUTE, 300, (n) => (n === 50 ? null : -20 + (n % 5)));
  await log(fleet.server, 'ward:0', points.toSpliced(160, 30), 'freezer/temp');
  await log(
    fleet.server,
    'ward:0',
    [
      [start, '12'],
      [start + 1, '=1+1'],
    ],
    'freezer/mode',
  );
  await fleet.server.parts.data.transact((transaction) =>
    noteIncident(transaction, 'ward:0', { cause: 'power-off', from: points[159][0], to: points[190][0] }),
  );
  await settleAll(fleet.server);
  await fleet.addRule({ thingId: 'ward:0' });
  await fleet.measure('ward:0', -3.5);
  await vi.waitFor(async () => expect(await fleet.history('ward:0')()).toHaveLength(1), 20_000);
  const [{ firingId }] = await fleet.history('ward:0')();
  await fleet.admin.post('/api/fleet/alerts/acknowledge', { ids: [firingId], note: 'Door left open' });
  await fleet.admin.put('/api/2/things/ward:0/features/freezer/properties/temp', -19);
  files = unzipSync(await download());
  readings = Object.keys(files).find((name) => name.endsWith('freezer_temp.csv'));
});

describe('a report', () => {
  test('verifies, under the fingerprint that the server shows', async () => {
    const { fingerprint } = await fleet.read('reports/signer');
    const verdict = await verify(await download(), fingerprint);
    expect(verdict).toMatchObject({
      problems: [],
      signer: fingerprint,
      about: { site: 'Pune pharmacy', readings: 268 },
    });
    expect((await verify(files, '0'.repeat(64))).problems).toEqual([
      expect.stringContaining('by another key'),
    ]);
    await fleet.server.restart();
    expect((await verify(await download())).signer).toBe(fingerprint);
    const replaced = await fleet.admin.post('/api/fleet/reports/signer');
    expect(replaced.body.fingerprint).not.toBe(fingerprint);
    expect((await verify(await download())).signer).toBe(replaced.body.fingerprint);
  });

  test('has the days of its site, each origin, gap and excursion, and names in every script', async () => {
    const query = {
      thingIds: ['ward:0'],
      properties: ['freezer/temp'],
      figures: ['mean'],
      step: 'day',
      timeZone: ZONE,
    };
    const asked = await fleet.admin.post('/api/fleet/history', {
      ...query,
      from: start,
      to: start + 2 * DAY - 1,
    });
    const daily = rowsOf(files['daily.csv'])
      .filter((row) => row.includes('freezer/temp'))
      .map((row) => row.split(',').slice(4));
    expect(daily.slice(0, 2)).toEqual(
      asked.body.series[0].mean.map((mean, day) => ['-20', String(mean), '-16', ['144', '114'][day]]),
    );
    expect(rowsOf(files['gaps.csv']).map((row) => row.split(',')[5])).toEqual(
      expect.arrayContaining(['fault', 'power-off', 'silent']),
    );
    expect(rowsOf(files[readings]).at(-1)).toMatch(/,-19,user,local:admin,$/);
    expect(rowsOf(files['excursions.csv'])).toEqual([
      expect.stringMatching(/^ward:0,Warm,.*,admin,.*,Door left open$/),
    ]);

    const pages = pagesOf(files);
    for (const words of [
      'Pune pharmacy',
      'Power off',
      'Door left open',
      '1 written by a user',
      "holds the devices' keys",
      ...NAMES.slice(0, 3),
    ])
      expect(pages.replace(/\s+/g, ' ')).toContain(words);
    expect(pages).not.toMatch(/U\+|elsewhere/);
    const fonts = execFileSync('pdffonts', ['-'], { input: files['report.pdf'] }).toString();
    for (const script of ['SC', 'KR', 'Arabic', 'Hebrew', 'Thai', 'Devanagari'])
      expect(fonts).toContain(`NotoSans${script}`);
  });

  test('holds only what its requester may read', async () => {
    const vera = await fleet.server.addUser('vera');
    expect((await vera.get('/api/fleet/sites/pune/report?from=0&to=1')).status).toBe(404);
    await fleet.admin.put('/api/fleet/sites/pune/members/vera', { role: 'viewer' });
    await fleet.setPolicyEntry('ward:0', 'vera', {
      'thing:/features/freezer/properties/temp': { revoke: ['READ'] },
    });
    await fleet.setPolicyEntry('ward:3', 'vera', { 'thing:/attributes': { revoke: ['READ'] } });
    const hers = unzipSync(await download(undefined, vera));
    const all = [pagesOf(hers), ...Object.values(hers).map(textOf)].join();
    expect(all).toContain('freezer/mode');
    expect(all).not.toMatch(/freezer.temp|Door left open|Холодильник/);
  });

  test.each([
    ['from=5&to=5', 'earlier than'],
    ['from=5', '"to"|to'],
    [`from=${Date.now() + DAY}&to=${Date.now() + 2 * DAY}`, 'future'],
  ])('is refused for a period that is none', async (query, words) => {
    const { status, body } = await fleet.admin.get(`/api/fleet/sites/pune/report?${query}`);
    expect([status, body.message]).toEqual([400, expect.stringMatching(words)]);
  });
});

describe('verifying', () => {
  /** As someone would who changed the data, and has a key. */
  function signedAnew(changed: Files): Files {
    const { publicKey, privateKey } = generateKeyPairSync('ed25519');
    const all = {
      ...files,
      ...changed,
      'signer.pem': strToU8(publicKey.export({ type: 'spki', format: 'pem' })),
    };
    const manifest = JSON.parse(textOf(all['manifest.json']));
    for (const file of manifest.files)
      Object.assign(file, {
        bytes: all[file.name].length,
        sha256: createHash('sha256').update(all[file.name]).digest('hex'),
      });
    const text = strToU8(JSON.stringify(manifest));
    return { ...all, 'manifest.json': text, 'manifest.sig': sign(null, text, privateKey) };
  }

  test('names each file that was changed, removed or added', async () => {
    for (const name of Object.keys(files)) {
      const { [name]: content, ...others } = files;
      const flipped = content.map((byte, index) => (index === content.length >> 1 ? byte ^ 1 : byte));
      expect((await verify({ ...others, [name]: flipped })).problems.join(), name).toContain(name);
      expect((await verify(others)).problems.join(), name).toMatch(new RegExp(`${name}.* missing`));
    }
    expect((await verify({ ...files, 'data/more.csv': strToU8('1') })).problems).toEqual([
      'data/more.csv was added.',
    ]);
  });

  test('takes a report that was unpacked and zipped again in its folder', async () => {
    expect((await verify({ March: files })).problems).toEqual([]);
    expect((await verify({ March: files, 'report.pdf': strToU8('x') })).problems).toEqual([
      '../report.pdf was added.',
    ]);
  });

  test('finds daily figures that the data does not give, though they are signed', async () => {
    expect((await verify(signedAnew({}))).problems).toEqual([]);
    for (const changed of [
      { [readings]: edited(files[readings], /,-16,/g, ',-15,') },
      { 'daily.csv': edited(files['daily.csv'], ',-20,', ',-21,') },
      { 'gaps.csv': edited(files['gaps.csv'], /^.*power-off.*\r\n/gm, '') },
    ])
      expect((await verify(signedAnew(changed))).problems).toEqual([
        expect.stringMatching(/^daily\.csv gives .* but data\/.*freezer_temp\.csv gives/),
      ]);
  });

  test.each([
    ['text', () => strToU8('hello'), 'cannot be read as a zip'],
    ['half a zip', () => zipSync(files).slice(0, 9000), 'cannot be read as a zip'],
    [
      'a bomb',
      () => zipSync({ zeros: new Uint8Array(24 * 2 ** 20) }, { level: 1 }),
      'over 200 times its size',
    ],
    [
      'a crowd',
      () => Object.fromEntries(steady(0, 1, 10_001).map(([n]) => [n, [new Uint8Array(), { level: 0 }]])),
      'over 10000 files',
    ],
    ['a path that leads out', () => ({ ...files, '../up': strToU8('x') }), 'invalid relative path'],
    [
      'two files of one name',
      () =>
        Buffer.from(
          Buffer.from(zipSync({ ...files, 'report.pdg': strToU8('x') }))
            .toString('latin1')
            .replaceAll('report.pdg', 'report.pdf'),
          'latin1',
        ),
      'report.pdf twice',
    ],
    [
      'a deep manifest',
      () => ({ ...files, 'manifest.json': strToU8(`${'['.repeat(1e5)}${']'.repeat(1e5)}`) }),
      'not the manifest',
    ],
    ['a later format', () => ({ ...files, 'manifest.json': strToU8('{"version":2}') }), 'newer Twinseal'],
    [
      'an endless row',
      () => signedAnew({ [readings]: edited(files[readings], 'sealed', 'x'.repeat(1e5)) }),
      'Max Record Size',
    ],
  ])('refuses %s', async (_name, make, words) => {
    expect((await verify(make())).problems).toEqual([expect.stringContaining(words)]);
  });
});

describe('a schedule', () => {
  const SCHEDULES = '/api/fleet/reports/schedules';
  const addChannel = async () =>
    (await fleet.admin.post('/api/fleet/channels', { name: 'Audit', kind: 'email', to: ['qa@example.org'] }))
      .body.id;
  const listed = async () => (await fleet.read('reports/schedules')).items;
  const mailDue = () => {
    const { parts } = fleet.server;
    return new Mailer(parts, new Reports(parts), new Schedules(parts)).mailDue();
  };
  const delivered = () =>
    expect.poll(async () => (await fleet.read('channels')).items.some(({ waiting }) => waiting)).toBe(false);

  test('mails each period once, though two servers find it due and one restarts', async () => {
    const wanted = { siteId: 'pune', every: 'day', channelId: await addChannel() };
    const { id, nextAt } = (await fleet.admin.post(SCHEDULES, wanted)).body;
    expect(nextAt).toBe(periodAround(Date.now(), 'day', ZONE)[1] + HOUR);
    expect((await fleet.admin.post(SCHEDULES, wanted)).status).toBe(409);
    await mailDue();
    setTime(nextAt);
    await Promise.all([mailDue(), mailDue()]);
    await delivered();
    await fleet.server.restart();
    await mailDue();
    await delivered();
    expect(mail.mails).toMatchObject([
      { subject: expect.stringMatching(/^Report: Pune pharmacy, [\d-]+$/), recipients: ['qa@example.org'] },
    ]);
    const [{ attachments }] = mail.mails.splice(0);
    expect(await verify(new Uint8Array(attachments[0].content))).toMatchObject({
      problems: [],
      about: { readings: 2 },
    });
    expect(
      await fleet.server.parts.data.database.query('SELECT name FROM blobs WHERE part = 0'),
    ).toHaveLength(1);
    await fleet.admin.delete(`${SCHEDULES}/${id}`);
  });

  test('stops when its author, channel or site is gone, and says so', async () => {
    const channelId = await addChannel();
    const otto = await fleet.server.addUser('otto', 'operator');
    await fleet.admin.post('/api/fleet/sites', { id: 'empty', name: 'Empty' });
    const { id } = (await otto.post(SCHEDULES, { siteId: 'empty', every: 'month', channelId })).body;
    expect((await otto.post(`${SCHEDULES}/${id}/send`)).body.last.outcome).toBe('Queued for mail');
    await fleet.admin.delete('/api/fleet/users/otto');
    await fleet.server.addUser('otto', 'operator');
    expect((await otto.delete(`${SCHEDULES}/${id}`)).status).toBe(403);
    await fleet.admin.post(`${SCHEDULES}/${id}/send`);
    await delivered();
    expect(mail.mails.splice(0)).toMatchObject([
      { attachments: [{}] },
      { attachments: [], text: expect.stringContaining('was removed') },
    ]);
    await fleet.admin.delete(`/api/fleet/channels/${channelId}`);
    expect(await listed()).toMatchObject([{ problem: 'Its channel was deleted.' }]);
    await fleet.admin.delete('/api/fleet/sites/empty');
    await fleet.admin.post('/api/fleet/sites', { id: 'empty', name: 'Another' });
    expect(await listed()).toEqual([]);
  });
});

test('once the readings are gone, a report has the same days from hourly summaries, and says what it lacks', async () => {
  const horizon = vi.spyOn(Retention.prototype, 'horizon').mockImplementation((age) => clock.now() - age);
  onTestFinished(() => horizon.mockRestore());
  await fleet.admin.put('/api/fleet/retention/site/pune', { days: 3 });
  await fleet.server.parts.data.transact((transaction) =>
    transaction.write(things, 'ward:1', {
      op: 'logged',
      at: transaction.now,
      takenAt: start,
      late: { a: { b: 1 } },
      writtenBy: 'local:admin',
    }),
  );
  await settleAll(fleet.server);
  await expireAll(fleet.server);
  await fleet.measure('ward:0', -20);
  await expect.poll(fleet.history('ward:0')).toMatchObject([{ state: 'resolved' }]);
  await prune({ ...fleet.server.parts, retention: { horizon: () => Date.now() + 1000, removed() {} } });
  const later = unzipSync(await download(`from=${start}&to=${start + 2 * DAY}`));
  const daysOf = (some: Files) =>
    rowsOf(some['daily.csv'])
      .filter((row) => row.includes('freezer/temp'))
      .slice(0, 2);
  expect(daysOf(later)).toEqual(daysOf(files));
  for (const words of ['kept only as hourly summaries (up to 1 not sealed)', 'no longer keeps the alerts'])
    expect(pagesOf(later).replace(/\s+/g, ' ')).toContain(words);
  expect((await verify(later)).problems).toEqual([]);
});
