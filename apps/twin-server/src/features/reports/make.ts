import { once } from 'node:events';
import type { Readable } from 'node:stream';
import { Worker } from 'node:worker_threads';
import type { Json } from '../../base/json/json.ts';
import { shippedPath } from '../../base/paths.ts';
import { zonedIso } from '../../base/time/calendar.ts';
import { isoTime } from '../../base/time/iso-time.ts';
import type { Excursion } from '../../core/fleet/fleet.ts';
import type { Principal } from '../../core/identity/principal.ts';
import type { Needs } from '../feature.ts';
import { Archive } from './archive.ts';
import type { Content, DeviceContent, Outline, SeriesContent } from './content.ts';
import { COLUMNS, DAILY_FIGURES, FILES, type Manifest } from './format.ts';
import { type Job, writeSeries } from './series-files.ts';
import { type SigningKey, signingKey } from './signing-key.ts';

export type MakeNeeds = Needs<'fleet' | 'vault' | 'secrets'>;

export interface Report {
  /** It ends with an error if the report fails. */
  readonly zip: Readable;
  /** Resolves with the PDF once all is written, for which `zip` has to be read. */
  readonly written: Promise<Buffer>;
}

export function makeReport(
  needs: MakeNeeds,
  principal: Principal,
  outline: Outline,
  signal: AbortSignal,
): Report {
  const archive = new Archive(outline.madeAt, signal);
  const job = { history: needs.fleet.history, principal, outline, archive };
  const written = signingKey(needs).then((key) => write(needs, job, key, signal));
  written.catch((error) => archive.output.destroy(error));
  return { zip: archive.output, written };
}

async function write({ fleet }: MakeNeeds, job: Job, key: SigningKey, signal: AbortSignal): Promise<Buffer> {
  const { principal, outline, archive } = job;
  const entries: Manifest['series'] = [];
  const devices: DeviceContent[] = [];
  for (const device of outline.devices) {
    const series: SeriesContent[] = [];
    for (const name of device.series) {
      const { entry, content } = await writeSeries(job, name, entries.length + 1);
      entries.push(entry);
      series.push(content);
    }
    const excursions = await fleet.alerts.excursions(principal, device.thingId, {
      from: outline.from,
      to: outline.to - 1,
    });
    devices.push({ ...device, series, excursions });
  }
  const removedUntil = fleet.alerts.removedUntil();
  const alertsRemovedUntil = removedUntil >= outline.from && removedUntil > 0 ? removedUntil : undefined;
  const content = { ...outline, devices, alertsRemovedUntil, fingerprint: key.signer.fingerprint };
  await writeTables(archive, content);
  const pdf = await drawPdf(content, signal);
  await archive.add(FILES.pdf, pdf);
  await archive.add(FILES.signer, Buffer.from(key.signer.publicKey));

  const manifest: Manifest = {
    format: 'twinseal-report',
    version: 1,
    site: outline.site,
    madeAt: isoTime(outline.madeAt),
    madeBy: outline.madeBy,
    alertsRemovedUntil: alertsRemovedUntil ? isoTime(Math.ceil(alertsRemovedUntil)) : undefined,
    days: outline.days.map((edge) => zonedIso(edge, outline.site.timeZone)),
    series: entries,
    files: archive.files,
  };
  const text = Buffer.from(`${JSON.stringify(manifest, null, 2)}\n`);
  await archive.add(FILES.manifest, text);
  await archive.add(FILES.signature, key.sign(text));
  archive.end();
  return pdf;
}

async function writeTables(archive: Archive, { devices, days, site }: Content): Promise<void> {
  const dates = days.slice(0, -1).map((start) => zonedIso(start, site.timeZone).slice(0, 10));
  const bySeries = (
    name: string,
    columns: string[],
    rowsOf: (series: SeriesContent) => Json[][],
  ): Promise<void> =>
    archive.addTable(name, columns, async (write) => {
      for (const [index, series] of devices.flatMap((device) => device.series).entries()) {
        const naming = [index + 1, series.thingId, `${series.feature}/${series.property}`];
        await write(rowsOf(series).map((row) => [...naming, ...row]));
      }
    });
  await bySeries(FILES.daily, COLUMNS.daily, ({ daily }) =>
    dates.map((date, day) => [date, ...DAILY_FIGURES.map((name) => daily[name][day] ?? null)]),
  );
  await bySeries(FILES.gaps, COLUMNS.gaps, ({ gaps }) =>
    gaps.map(({ from, to, cause, readings = null }) => [isoTime(from), isoTime(to), cause, readings]),
  );
  await archive.addTable(FILES.excursions, COLUMNS.excursions, async (write) => {
    for (const { thingId, excursions } of devices)
      await write(excursions.map((each) => [thingId, ...excursionCells(each)]));
  });
}

function excursionCells(excursion: Excursion): Json[] {
  const { ruleName, severity, message, startedAt, resolvedAt, peak, closedBecause, typedBy, acknowledged } =
    excursion;
  const time = (at: number | null | undefined): Json => (at ? isoTime(Math.round(at)) : null);
  const cells = [
    ruleName,
    severity,
    message,
    time(startedAt),
    time(resolvedAt),
    peak,
    closedBecause,
    typedBy,
  ];
  return [...cells, acknowledged?.by, time(acknowledged?.at), acknowledged?.note].map((cell) => cell ?? null);
}

/** On a thread of its own, which holds up no request and takes its fonts with it when it ends. */
async function drawPdf(content: Content, signal: AbortSignal): Promise<Buffer> {
  const worker = new Worker(shippedPath('dist', 'report-worker.js'), { execArgv: [], workerData: content });
  try {
    const [pdf] = await once(worker, 'message', { signal });
    return Buffer.from(pdf);
  } finally {
    await worker.terminate();
  }
}
