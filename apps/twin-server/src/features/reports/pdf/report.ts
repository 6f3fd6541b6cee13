import { buffer } from 'node:stream/consumers';
import PdfDocument from 'pdfkit';
import type { Content, DeviceContent } from '../content.ts';
import { timeTicks } from './chart.ts';
import { drawDevice } from './device.ts';
import { type DeviceGap, drawExcursions, drawGaps, gapsOf } from './findings.ts';
import { Fonts } from './fonts.ts';
import { type Cell, type Column, Sheet, STYLES } from './sheet.ts';
import { isolated, Typesetter } from './typesetter.ts';
import {
  counted,
  describeOrigins,
  describeUnsealed,
  lasting,
  localTime,
  nameOf,
  totalOf,
  valuesIn,
  whole,
} from './wording.ts';

const ABOUT = {
  'What the signature proves':
    'This PDF comes in a zip with its data, and a list of those files that the server has signed. The command ' +
    '"twinseal report verify FILE" shows that no file was changed, added or removed since, and works the daily ' +
    'figures out again from the data. Get the fingerprint of the signer from the operator by another way, and compare: ' +
    'anyone can sign with a key of their own. A PDF or a print by itself proves nothing.',
  'What it does not prove':
    "It does not prove what a device measured. The server holds the devices' keys, so whoever controls the server " +
    'could have made up or left out readings before it signed, or set its clock. Nor does it say that a sensor was ' +
    'calibrated, or where it was. "Sealed" means that the server checked the reading against the key of its device.',
  'How the figures are worked out':
    'A value counts for as long as it held: until the next one, a sensor fault, or a gap of an hour or more. Means are ' +
    "weighted by that time, and a day's minimum and maximum include the value that held at its start. The mean of a " +
    'switch is the share of the time that it was on. A dash means that no value is known.',
};

export async function drawReport(content: Content): Promise<Buffer> {
  const { site, from, to, days, devices } = content;
  const fonts = await Fonts.load(
    JSON.stringify(content, (_name, value) => (typeof value === 'number' ? 0 : value)),
  );
  const document = new PdfDocument({
    autoFirstPage: false,
    bufferPages: true,
    font: '',
    lang: 'en',
    info: {
      Title: `Monitoring report: ${site.name}`,
      Creator: 'Twinseal',
      CreationDate: new Date(content.madeAt),
    },
  });
  const dates = [
    ...new Set([from, to - 1].map((time) => localTime(time, site.timeZone, 'd MMMM yyyy'))),
  ].join(' to ');
  const sheet = new Sheet(document, new Typesetter(document, fonts), `${dates} · ${isolated(site.name)}`);
  const gaps = new Map(devices.map((device) => [device, gapsOf(device)]));

  sheet.newPage();
  sheet.text('Monitoring report', STYLES.heading, 0);
  sheet.text(isolated(site.name), STYLES.title, 0);
  sheet.text(dates, { ...STYLES.body, size: 12 }, 12);
  drawFacts(sheet, content, gaps);
  drawOverview(sheet, gaps);
  drawExcursions(sheet, content);
  drawGaps(sheet, content, gaps);
  const axis = {
    ticks: timeTicks(content),
    dates: days.slice(0, -1).map((day) => localTime(day, site.timeZone, 'ccc d MMM yyyy')),
  };
  for (const device of devices) drawDevice(sheet, content, axis, device);
  drawClosing(sheet);
  sheet.numberPages();
  document.end();
  return buffer(document);
}

function drawFacts(sheet: Sheet, content: Content, gaps: ReadonlyMap<DeviceContent, DeviceGap[]>): void {
  const { site, from, to, madeAt, madeBy, devices, fingerprint } = content;
  const time = (at: number): string => localTime(at, site.timeZone);
  const excursions = devices.flatMap((device) => device.excursions);
  const open = excursions.filter(({ acknowledged }) => !acknowledged).length;
  const simulated = devices.filter(({ isSimulated }) => isSimulated).length;
  const gapCount = [...gaps.values()].reduce((sum, { length }) => sum + length, 0);
  const facts = {
    Period: `${time(from)} to ${time(to)}. All times are those of ${site.timeZone}.`,
    Made: `${time(madeAt)}, for ${isolated(madeBy)}`,
    Devices: `${whole(devices.length)}${simulated > 0 ? `, of which ${whole(simulated)} simulated` : ''}. These stood at the site when the report was made. It shows only what ${isolated(madeBy)} may read.`,
    Data: `${describeOrigins(totalOf(devices.flatMap(({ series }) => series)))}.`,
    Findings: `${counted(excursions.length, 'excursion')}${open > 0 ? ` (${whole(open)} not acknowledged)` : ''} and ${counted(gapCount, 'gap')}.${content.alertsRemovedUntil ? ' The record of excursions is incomplete.' : ''}`,
    Signer: fingerprint.replace(/.{8}(?!$)/g, '$& '),
  };
  const rows = Object.entries(facts).map(([name, text]) => [
    { text: name, style: STYLES.label },
    { text, style: STYLES.body },
  ]);
  sheet.table(
    [
      { title: '', share: 1 },
      { title: '', share: 7 },
    ],
    rows,
  );
}

function drawOverview(sheet: Sheet, gaps: ReadonlyMap<DeviceContent, DeviceGap[]>): void {
  if (gaps.size === 0) return;
  sheet.heading('Devices');
  const figures = ['Values', 'Not sealed', 'Excursions', 'Gaps', 'Longest gap'];
  const columns = [
    { title: 'Device', share: 3.5 },
    ...figures.map((title): Column => ({ title, share: 1, align: 'right' })),
  ];
  const marked = (count: number, isBad: boolean): Cell => ({
    text: whole(count),
    style: isBad ? STYLES.alarm : STYLES.cell,
  });
  const rows = [...gaps].map(([device, some]) => {
    const counts = totalOf(device.series);
    return [
      nameOf(device) + (device.isSimulated ? ' (simulated)' : ''),
      marked(valuesIn(counts), valuesIn(counts) === 0),
      describeUnsealed(counts),
      marked(device.excursions.length, device.excursions.length > 0),
      whole(some.length),
      some.length > 0 ? lasting(some.reduce((most, { from, to }) => Math.max(most, to - from), 0)) : '–',
    ];
  });
  sheet.table(columns, rows);
}

function drawClosing(sheet: Sheet): void {
  sheet.subject = '';
  sheet.need(330);
  sheet.heading('About this report');
  for (const [title, text] of Object.entries(ABOUT)) {
    sheet.text(title, STYLES.label, 0);
    sheet.text(text, STYLES.body, 7);
  }
  sheet.y += 16;
  const blanks = ['Reviewed by', 'Date', 'Signature'];
  sheet.table(
    blanks.map((title) => ({ title, share: 1 })),
    [['\n']],
  );
}
