import type { HistorySource } from '../../core/fleet/history.ts';
import { isStorable, seriesName } from './harvest.ts';
import { SeriesPast } from './past.ts';
import { mayRead, nameSeries, type ReadNeeds, requireSeries, splitSeries } from './readable.ts';
import { originOf } from './sources.ts';
import { planQuery, tableOf } from './table.ts';
import { weekOf } from './week.ts';

export function historySource(needs: ReadNeeds): HistorySource {
  const { data, fleet } = needs;
  return {
    table: async (principal, query, signal) =>
      tableOf(needs, await planQuery(needs, principal, query, signal), signal),

    async seriesOf(principal, thingId, { from, to }) {
      const stored = await data.database.query<{ series: string }>(
        `SELECT series FROM history WHERE thing = ? AND last_at >= ? AND first_at <= ?
         UNION SELECT series FROM history_summaries WHERE thing = ? AND last_at >= ? AND week <= ?`,
        [thingId, from, to, thingId, from, weekOf(to)],
      );
      return data.read((reader) => {
        const visible = fleet.find(reader, principal, thingId);
        if (!visible) return [];
        const names = new Set(
          visible.description.properties.map(({ feature, property }) => seriesName(feature, property)),
        );
        visible.forEachValue((feature, property) => names.add(seriesName(feature, property)));
        for (const series of stored.map((row) => row.series).sort()) names.add(series);
        return [...names]
          .filter(isStorable)
          .map(splitSeries)
          .filter((property) => mayRead(visible, property))
          .map((property) => nameSeries(visible, property));
      });
    },

    async read(principal, name, range, visitor) {
      const past = await SeriesPast.open(data, await requireSeries(needs, principal, name), range);
      return past.walk({ needsPoints: () => true }, (stretch) => {
        if (Array.isArray(stretch)) return visitor.summaries(stretch);
        const { times, values, sources } = stretch;
        return visitor.points(
          times.map((time, index) => ({
            time,
            value: values[index] ?? null,
            origin: originOf(sources[index]),
          })),
        );
      });
    },
  };
}
