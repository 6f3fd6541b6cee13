import type { Job } from '@twinseal/server/api/jobs';
import type { ReactNode } from 'react';
import { formatNumber } from '../../lib/format.ts';
import classes from './Jobs.module.css';
import { STATES, stateLook } from './words.ts';

/** Such as "5 rotated · 3 waiting". */
export function countsOf(job: Job): string {
  return STATES.filter((state) => job.counts[state] > 0)
    .map((state) => `${formatNumber(job.counts[state])} ${stateLook(job, state).label.toLowerCase()}`)
    .join(' · ');
}

/** It repeats the counts that stand beside it. */
export function ProgressBar({ job }: { job: Job }): ReactNode {
  return (
    <div className={classes.bar} aria-hidden>
      {STATES.filter((state) => job.counts[state] > 0).map((state) => (
        <span key={state} data-tone={stateLook(job, state).tone} style={{ flexGrow: job.counts[state] }} />
      ))}
    </div>
  );
}
