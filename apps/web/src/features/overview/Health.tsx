import type { Overview } from '@twinseal/server/api/fleet';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { formatNumber } from '../../lib/format.ts';
import { useSiteHref } from '../../lib/sites.ts';
import { Panel } from '../../ui/Panel.tsx';
import { STATUS_LOOKS } from '../../ui/Status.tsx';
import { Tag } from '../../ui/Tag.tsx';
import classes from './Overview.module.css';

const STATUSES = ['online', 'asleep', 'offline', 'never-seen', 'revoked', 'no-device'] as const;
const ALWAYS_LISTED = ['online', 'asleep', 'offline'];

export function Health({ overview: { counts } }: { overview: Overview }): ReactNode {
  const inSite = useSiteHref();
  const listed = [...STATUSES, 'fault' as const].filter(
    (status) => counts[status] > 0 || ALWAYS_LISTED.includes(status),
  );
  return (
    <Panel title="Fleet health">
      <div className={classes.bar}>
        {STATUSES.filter((status) => counts[status] > 0).map((status) => (
          <span key={status} data-tone={STATUS_LOOKS[status].tone} style={{ flexGrow: counts[status] }} />
        ))}
      </div>
      <div className={classes.legend}>
        {listed.map((status) => (
          <Link key={status} href={inSite(`/fleet?status=${status}`)}>
            <Tag {...STATUS_LOOKS[status]} /> {formatNumber(counts[status])}
          </Link>
        ))}
      </div>
    </Panel>
  );
}
