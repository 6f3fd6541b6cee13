import { Group, Text } from '@mantine/core';
import { IconArrowsExchange } from '@tabler/icons-react';
import type { LabReport, LongRun } from '@twinseal/server/api/lab';
import type { ReactNode } from 'react';
import { formatMeasure } from '../../lib/format.ts';
import { DataTable } from '../../ui/DataTable.tsx';
import { Empty } from '../../ui/Empty.tsx';
import { Panel } from '../../ui/Panel.tsx';
import { Bar, Name, Ratio } from './Figures.tsx';
import classes from './Lab.module.css';
import { nameOf } from './report.ts';

const PLOTS = {
  cpuPercent: 'CPU, % of a core',
  residentKilobytes: 'Memory, kB',
  tripsPerSecond: 'Round trips a second',
} as const;
type Measure = keyof typeof PLOTS;

interface PlotProps {
  run: LongRun;
  measure: Measure;
  /** The same for every cipher, so that their plots can be compared. */
  top: number;
}

function Plot({ run, measure, top }: PlotProps): ReactNode {
  const [values, end = 1] = [run[measure], run.seconds.at(-1)];
  const points = values.map(
    (value, at) => `${(100 * (run.seconds[at] ?? 0)) / end},${99 - (94 * value) / top}`,
  );
  const range = `${formatMeasure(Math.min(...values))} to ${formatMeasure(Math.max(...values))}`;
  return (
    <figure>
      <figcaption>{PLOTS[measure]}</figcaption>
      <svg
        viewBox="0 0 100 100"
        preserveAspectRatio="none"
        role="img"
        aria-label={`${PLOTS[measure]}: ${range}`}
      >
        <polyline points={points.join(' ')} />
      </svg>
      <Group justify="space-between" mt={4}>
        {['0 s', range, `${formatMeasure(end)} s`].map((words) => (
          <Text key={words} size="xs" c="dimmed">
            {words}
          </Text>
        ))}
      </Group>
    </figure>
  );
}

function LongRuns({ report }: { report: LabReport }): ReactNode {
  const topOf = (measure: Measure): number => Math.max(1, ...report.longRuns.flatMap((run) => run[measure]));
  return report.longRuns.map((run) => (
    <Panel key={run.algorithm} title={`Long run of ${nameOf(report, run.algorithm)} at ${run.size} B`}>
      <div className={classes.plots}>
        {(Object.keys(PLOTS) as Measure[]).map((measure) => (
          <Plot key={measure} run={run} measure={measure} top={topOf(measure)} />
        ))}
      </div>
    </Panel>
  ));
}

export function RoundTrips({ report, size }: { report: LabReport; size: number }): ReactNode {
  const rows = report.algorithms.flatMap((about) => {
    const trip = report.roundTrips.find((one) => one.algorithm === about.id && one.size === size);
    return trip ? { ...trip, about } : [];
  });
  const most = Math.max(...rows.map(({ nanoseconds }) => nanoseconds.interval95?.[1] ?? 0));
  return (
    <>
      <Panel
        title={`${size} B there and back, in microseconds`}
        hint="Seal, send, open, seal, return and open, through an MQTT broker on the computer that ran the lab. Grey ratios are within chance."
        flush
      >
        <DataTable
          label="Round trips"
          rows={rows}
          rowKey={(row) => row.algorithm}
          empty={
            <Empty icon={IconArrowsExchange} title="No round trips in this run">
              Run the lab with this computer among its targets.
            </Empty>
          }
          columns={[
            { title: 'Algorithm', cell: ({ about }) => <Name algorithm={about} /> },
            {
              title: 'Round trip',
              tight: true,
              cell: (row) => <Bar figure={row.nanoseconds} scale={1e-3} most={most} />,
            },
            {
              title: 'Ratio',
              tight: true,
              cell: (row) => <Ratio comparison={row.comparison} />,
            },
          ]}
        />
      </Panel>
      <LongRuns report={report} />
    </>
  );
}
