import type { Overview } from '@twinseal/server/api/fleet';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { formatNumber } from '../../lib/format.ts';
import { useSiteHref } from '../../lib/sites.ts';
import { Sheet } from '../../ui/Panel.tsx';
import classes from './Overview.module.css';

export function Figures({ overview }: { overview: Overview }): ReactNode {
  const inSite = useSiteHref();
  const figures = [
    {
      label: 'Need attention',
      value: overview.counts.attention,
      href: '/fleet?status=attention',
      tone: 'warn',
    },
    { label: 'Alerts firing', value: overview.firingAlerts, href: '/alerts', tone: 'bad' },
    { label: 'Open security events', value: overview.openEvents, href: '/security?show=open', tone: 'bad' },
    { label: 'Devices', value: overview.total, href: '/fleet' },
  ];
  return (
    <Sheet>
      <div className={classes.figures}>
        {figures.map(({ label, value, href, tone }) => (
          <Link key={label} href={inSite(href)} data-tone={value > 0 ? tone : undefined}>
            {label} <b>{formatNumber(value)}</b>
          </Link>
        ))}
      </div>
    </Sheet>
  );
}
