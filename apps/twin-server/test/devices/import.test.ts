import { parseBundle } from '@twinseal/envelope';
import { unzipSync, zipSync } from 'fflate';
import { expect, test } from 'vitest';
import { useFleet } from '../fleet/support.ts';

const fleet = useFleet();
const upload = (file: string | Buffer, query = '', accept = '*/*') =>
  fleet.admin.post(`/api/fleet/devices/import${query}`, Buffer.from(file), {
    'content-type': 'text/csv',
    accept,
  });
const preview = async (file: string | Buffer, query = '') =>
  JSON.parse((await upload(file, `?preview=true${query}`)).text);

const CLEAN = 'thingId,serialNumber,name\nlab:1,007,"Café, 5 €"\nlab:2,0010,\n';
const utf16 = (text: string) => Buffer.from(text, 'utf16le');

test.each<[string, string | Buffer]>([
  ['nothing odd', CLEAN],
  ['semicolons', 'thingId;serialNumber;name\r\nlab:1;007;Café, 5 €\r\nlab:2;0010;\r\n'],
  ['tabs', 'thingId\tserialNumber\tname\rlab:1\t007\tCafé, 5 €\rlab:2\t0010'],
  ['a byte-order mark', `\ufeff${CLEAN}`],
  ['no-break spaces', CLEAN.replaceAll(' ', '\u00a0')],
  ['UTF-16LE', utf16(`\ufeff${CLEAN}`)],
  ['UTF-16BE', utf16(`\ufeff${CLEAN}`).swap16()],
  ['UTF-16 with no mark', utf16(CLEAN)],
  ['Windows-1252', Buffer.from(CLEAN.replace('€', '\x80'), 'latin1')],
  ['spaced headings', CLEAN.replace('thingId,serialNumber,name', ' Thing ID , Serial Number ,NAME')],
  ['a title and blank rows', `sep=,\n"Sensors; hall 2",,\n\n${CLEAN.replaceAll('\n', '\n,,\n\n')}`],
  [
    'spaces and a last separator',
    'thingId, serialNumber, name,\n lab:1 , 007, "Café, 5 €",\nlab:2,="0010",,\n',
  ],
  ['a space after the quotes', CLEAN.replace('€"', '€" ').replace('007', '"007"\t')],
  [
    'a space before the quotes and tabs',
    'thingId\tserialNumber\tname\nlab:1\t007\t "Café, 5 €"\nlab:2\t0010',
  ],
  ['other columns first', 'name,serialNumber,thing_id\n"Cafe\u0301, 5 €",007,lab:1\n,0010,lab:2'],
])('a file with %s reads like a clean one', async (_, file) => {
  const { rows, problems } = await preview(file);
  expect(problems).toEqual([]);
  expect(rows.map(({ thingId, attributes }: never) => [thingId, attributes])).toEqual([
    ['lab:1', { serialNumber: '007', name: 'Café, 5 €' }],
    ['lab:2', { serialNumber: '0010' }],
  ]);
});

test.each<[string | Buffer, RegExp]>([
  ['', /empty/],
  ['id,name\nlab:1,x', /thingId column/],
  ['thingId\n', /no devices/],
  ['thingId,name\nlab:1,a\0b', /zero byte/],
  ['thingId,Site,site\nlab:1,a,b', /site\\" twice/],
  ['thingId,km/h\nlab:1,a', /Rename the column/],
  [`thingId\n${','.repeat(16_000_000)}`, /Row 2 is over 64 KiB/],
  [Buffer.from('\xef\xbb\xbfthingId,name\nlab:1,Caf\xe9\n', 'latin1'), /Part of the file is not utf-8/],
  ['thingId,name\nlab:1,ok\nlab:2,"open\nlab:3,x', /Row 3 has a quotation mark/],
  [Buffer.from(zipSync({ 'xl/workbook.xml': Buffer.from('<workbook/>') })), /workbook/],
  [`thingId\n${'a:1\n'.repeat(50_001)}`, /more than 50000 rows/],
])('unreadable file %# is refused with its cause', async (file, cause) => {
  const answer = await upload(file);
  expect([answer.status, answer.text]).toEqual([400, expect.stringMatching(cause)]);
});

test.each([
  ['windows-1251', 'd2e5efebe8f6e0', 'Теплица'],
  ['windows-1251', 'd6e5f52032', 'Цех 2'],
  ['koi8-r', 'f4c5d0ccc9c3c1', 'Теплица'],
  ['windows-1253', 'c8e5f1ecefeadef0e9ef', 'Θερμοκήπιο'],
  ['gbk', 'cec2cad2', '温室'],
])('one name in %s among many is refused until the encoding is named', async (encoding, hex, name) => {
  const others = Array.from({ length: 30 }, (_, index) => `\nlab:s${index},Sensor`).join('');
  const file = Buffer.concat([
    Buffer.from('thingId,name\nlab:1,'),
    Buffer.from(hex, 'hex'),
    Buffer.from(others),
  ]);
  expect(await preview(file)).toMatchObject({
    status: 400,
    description: expect.stringMatching(/name its encoding/),
  });
  expect((await preview(file, `&encoding=${encoding}`)).rows[0].attributes).toEqual({ name });
});

test('Western names need no encoding named, and an unknown encoding is refused', async () => {
  const names = ['Größe', 'Conceição', 'þýðing', 'Bâtiment à côté', 'Ø 5 ± 1 °C', 'Niño'];
  const file = Buffer.from(
    `thingId,name\n${names.map((name, at) => `lab:${at},${name}\n`).join('')}`,
    'latin1',
  );
  expect((await preview(file)).rows.map(({ attributes }: never) => attributes)).toEqual(
    names.map((name) => ({ name })),
  );
  expect((await preview(file, '&encoding=klingon')).message).toMatch(/no encoding called "klingon"/);
});

test('characters and quoted line breaks survive wherever the parser pauses', async () => {
  const name = (index: number) => `${'😀'.repeat(100 + index)}"\n,x`;
  const rows = Array.from({ length: 90 }, (_, at) => `lab:${at},"${name(at).replace('"', '""')}"\r\n`);
  const found = await preview(`thingId,name\r\n${rows.join('')}`);
  expect(found.rows).toEqual(
    rows.map((_, at) => ({
      row: at + 2,
      thingId: `lab:${at}`,
      attributes: { name: name(at) },
      exists: false,
    })),
  );
});

test('columns are offered as numbers, and stay text unless chosen', async () => {
  const file = 'thingId;Floor;Größe m²;serial;site\nnum:1;3;1,5;007;a\nnum:2;-1;;008;4\n';
  expect(await preview(file)).toMatchObject({
    numericColumns: ['floor', 'größeM²', 'serial'],
    rows: [{ attributes: { floor: '3' } }, {}],
  });
  expect((await upload(file, '?numberColumns=Floor&numberColumns=größeM²')).status).toBe(201);
  const found = await fleet.admin.get('/api/2/search/things?filter=gt(attributes/floor,2)');
  expect(found.body).toMatchObject({ items: [{ attributes: { floor: 3, 'größeM²': 1.5, serial: '007' } }] });
});

test('a value that is no clear number is named by its row', async () => {
  const file = 'thingId,size\nn:1,n/a\nn:2,"1,234"\nn:3,12345678901234567890\nn:4,1.234\n';
  const { problems, rows } = await preview(file, '&numberColumns=size');
  expect(problems.map(({ row, message }: never) => `${row} ${message}`)).toEqual(
    [/^2 .*is not a number/, /^3 .*thousands/, /^4 .*too many digits/].map((each) =>
      expect.stringMatching(each),
    ),
  );
  expect(rows[0].attributes).toEqual({ size: 1.234 });
  expect((await preview(file, '&numberColumns=width')).message).toMatch(/no column "width"/);
});

test('bad rows are named by their number, and nothing is registered', async () => {
  await fleet.register('bad:taken');
  const answer = await upload(
    'Title\nthingId,site\nbad:ok,a\n\nnonsense,b\nbad:ok,c\n,d\nbad:taken,e\nbad:wide,f,g',
  );
  expect(answer.status).toBe(400);
  expect(JSON.parse(answer.text).problems).toEqual(
    [
      [5, /not a thing id/],
      [6, /also in row 3/],
      [7, /empty/],
      [8, /registered already/],
      [9, /no heading/],
    ].map(([row, message]) => ({ row, message: expect.stringMatching(message as RegExp) })),
  );
  expect((await fleet.admin.get('/api/2/things/bad:ok')).status).toBe(404);
});

test('an import makes things with attributes, and __proto__ is one like any other', async () => {
  expect((await upload('thingId,floor,__proto__\nnew:1,01,x\n')).body).toMatchObject({ count: 1 });
  expect((await fleet.admin.get('/api/2/things/new:1/attributes')).text).toBe(
    '{"floor":"01","__proto__":"x"}',
  );
});

test('the archive has one safely named bundle per device', async () => {
  const response = await fetch(`${fleet.server.url}/api/fleet/devices/import?suite=aes-128-gcm`, {
    method: 'POST',
    headers: { ...fleet.admin.headers, 'content-type': 'text/csv', accept: 'application/zip' },
    body: 'thingId\nzip:a\nzip:A\nzip:..\\..\\x\n',
  });
  const files = unzipSync(new Uint8Array(await response.arrayBuffer()));
  expect(Object.keys(files)).toEqual(['zip_a.bundle.json', 'zip_A.2.bundle.json', 'zip_x.bundle.json']);
  const bundle = parseBundle(Buffer.from(files['zip_a.bundle.json']!).toString());
  expect(bundle).toEqual({ ...(await fleet.read('devices/zip:a/bundle')), suite: 'aes-128-gcm' });
});
