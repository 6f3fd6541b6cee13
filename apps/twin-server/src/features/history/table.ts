import { ApiError } from '../../base/errors.ts';
import { First } from '../../base/first.ts';
import { quote } from '../../base/json/keys.ts';
import { isTimeZone, STEP_MS, type Step, stepEdges } from '../../base/time/calendar.ts';
import { clock } from '../../base/time/clock.ts';
import type { SeriesQuery } from '../../core/fleet/schemas.ts';
import { Figures } from '../../core/history/figures.ts';
import type { FigureName, Range, SeriesFigures, SeriesTable } from '../../core/history/schemas.ts';
import { originMarks } from '../../core/history/summary.ts';
import type { Principal } from '../../core/identity/principal.ts';
import { roleAt, siteNotFound, siteRecords } from '../../core/sites/record.ts';
import { isStorable } from './harvest.ts';
import { DAY_MS } from './keeping.ts';
import { type Detail, SeriesPast } from './past.ts';
import { findSeries, mayRead, nameSeries, type ReadNeeds, splitSeries } from './readable.ts';
import { forEachOf, type Stretch } from './stretches.ts';

const DEFAULT_SERIES = 50;
/** Without `step`, the finest is taken that gives no more than this many. */
const USUAL_STEPS = 750;
const MAX_STEPS = 20_000;
const MAX_FIGURES = 1_500_000;
const MAX_GAPS = 100_000;
const READ_AT_ONCE = 6;

type Named = Pick<SeriesFigures, 'thingId' | 'name' | 'feature' | 'property' | 'label' | 'unit'>;

/** A query with its defaults filled in and its series found. */
export interface Plan extends Range, Pick<SeriesQuery, 'origins' | 'gaps'> {
  readonly principal: Principal;
  readonly step: Step;
  readonly timeZone: string;
  readonly figures: readonly FigureName[];
  readonly series: readonly Named[];
  readonly truncated: boolean;
}

export const invalidQuery = (message: string, remedy?: string): ApiError =>
  new ApiError(400, 'history:query.invalid', message, remedy);

export const stepsIn = ({ from, to }: Range, step: Step): number =>
  Math.ceil((to - from + 1) / STEP_MS[step]);

export async function planQuery(
  needs: ReadNeeds,
  principal: Principal,
  query: SeriesQuery,
  signal?: AbortSignal,
): Promise<Plan> {
  const {
    site,
    origins,
    gaps,
    to = clock.now(),
    from = Math.max(0, to - DAY_MS),
    limit = DEFAULT_SERIES,
  } = query;
  if (from > to) throw new ApiError(400, 'history:range.invalid', '"from" is later than "to".');
  if (site && !(await needs.data.read((reader) => roleAt(reader, principal, site)))) throw siteNotFound(site);
  const timeZone = query.timeZone ?? needs.data.get(siteRecords, site ?? '')?.timeZone ?? 'UTC';
  if (!isTimeZone(timeZone)) throw invalidQuery(`${quote(timeZone)} is not a time zone such as Europe/Oslo.`);
  const steps = Object.keys(STEP_MS) as Step[];
  const step = query.step ?? steps.find((each) => stepsIn({ from, to }, each) <= USUAL_STEPS) ?? 'month';
  const found = await selectSeries(needs, principal, query, limit + 1, signal);
  const figures = [...new Set(query.figures ?? (['mean'] as const))];
  return {
    principal,
    from,
    to,
    step,
    timeZone,
    figures,
    origins,
    gaps,
    series: found.slice(0, limit),
    truncated: found.length > limit,
  };
}

/** A thing that was named gets a series for each property, and any other only for those that it has. */
async function selectSeries(
  { fleet }: ReadNeeds,
  principal: Principal,
  query: SeriesQuery,
  most: number,
  signal: AbortSignal | undefined,
): Promise<Named[]> {
  const properties = [...new Set(query.properties)].filter(isStorable).map(splitSeries);
  const first = new First<Named>(
    most,
    (one, other) => Number(one.thingId > other.thingId) - Number(one.thingId < other.thingId),
  );
  const pages = fleet.pages(
    principal,
    query,
    (visible) =>
      properties.flatMap((wanted): Named[] => {
        if (!mayRead(visible, wanted)) return [];
        const { isKnown, label, unit } = nameSeries(visible, wanted);
        return isKnown || query.thingIds
          ? [{ thingId: visible.thingId, name: visible.name, ...wanted, label, unit }]
          : [];
      }),
    signal,
  );
  for await (const page of pages) for (const series of page.flat()) first.offer(series);
  return first.sorted();
}

export async function tableOf(needs: ReadNeeds, plan: Plan, signal?: AbortSignal): Promise<SeriesTable> {
  const { from, to, step, timeZone, truncated } = plan;
  const steps = stepsIn(plan, step);
  if (
    steps > MAX_STEPS ||
    steps * plan.series.length * (plan.figures.length + Number(!!plan.origins)) > MAX_FIGURES
  ) {
    const limits = `${MAX_STEPS.toLocaleString('en')} steps and ${MAX_FIGURES.toLocaleString('en')} figures`;
    throw invalidQuery(
      `An answer in JSON has at most ${limits}.`,
      'Ask for a longer step, fewer series, or format=csv.',
    );
  }
  const edges = stepEdges(from, to, step, timeZone);
  const series = await figuresOf(needs, plan, edges, signal);
  return { from, to, step, timeZone, times: edges.slice(0, -1), series, truncated };
}

/** The figures of each series in the steps between `stepEdges`, as far as these lie within the plan's range. */
export async function figuresOf(
  needs: ReadNeeds,
  plan: Plan,
  stepEdges: readonly number[],
  signal?: AbortSignal,
): Promise<SeriesFigures[]> {
  const edges = stepEdges.map((edge) => Math.min(Math.max(edge, plan.from), plan.to + 1));
  const results: SeriesFigures[] = [];
  const waiting = plan.series.entries();
  let gaps = 0;
  const work = async (): Promise<void> => {
    for (const [index, named] of waiting) {
      signal?.throwIfAborted();
      const figures: SeriesFigures = gaps > MAX_GAPS ? named : await figuresOfOne(needs, plan, named, edges);
      gaps += figures.gaps?.length ?? 0;
      results[index] = figures;
    }
  };
  await Promise.all(Array.from({ length: READ_AT_ONCE }, work));
  if (gaps > MAX_GAPS)
    throw invalidQuery(
      `There are over ${MAX_GAPS.toLocaleString('en')} gaps.`,
      'Ask for less time or fewer series.',
    );
  return results;
}

async function figuresOfOne(
  needs: ReadNeeds,
  plan: Plan,
  named: Named,
  edges: readonly number[],
): Promise<SeriesFigures> {
  const { data } = needs;
  const range = { from: edges[0] ?? 0, to: (edges.at(-1) ?? 0) - 1 };
  const figures = new Figures(edges, STEP_MS[plan.step]);
  // Asked again, since a long export may outlast the right to read, or the thing itself.
  const series = await data.read((reader) => findSeries(needs, reader, plan.principal, named));
  const past = series && (await SeriesPast.open(data, series, range));
  const visit = (stretch: Stretch): void => forEachOf(stretch, (summary) => figures.add(summary));
  const gaps = past ? await past.walk(detailOf(plan, edges, past), visit) : [];
  const columns = figures.columns(gaps, series?.present.now ?? 0);
  return {
    ...named,
    ...Object.fromEntries(plan.figures.map((name) => [name, columns[name]])),
    ...(plan.origins && { origins: columns.origins.map(originMarks) }),
    ...(plan.gaps && { gaps }),
    ...(figures.isApproximate && { approximate: true }),
  };
}

function detailOf({ step, gaps }: Plan, edges: readonly number[], past: SeriesPast): Detail {
  if (STEP_MS[step] < STEP_MS.hour) return { needsPoints: () => true };
  const [isCut, isApart] = [crossing(edges), crossing(edges)];
  return {
    needsPoints: (summary) => isCut(summary.from, summary.to) || (gaps === true && past.mayHideGap(summary)),
    mayJoin: (from, to) => !isApart(from, to),
  };
}

/** Tests whether an edge lies between two times. Its calls go forward in time. */
function crossing(edges: readonly number[]): (from: number, to: number) => boolean {
  let next = 0;
  return (from, to) => {
    while ((edges[next] ?? Number.POSITIVE_INFINITY) <= from) next++;
    return (edges[next] ?? Number.POSITIVE_INFINITY) <= to;
  };
}
