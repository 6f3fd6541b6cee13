import {
  IconCpu,
  IconFileCertificate,
  IconLayoutDashboard,
  IconShieldLock,
  IconUsers,
} from '@tabler/icons-react';
import type { Entries, Load, MenuItem } from '../lib/entries.ts';
import { useGet } from '../lib/query.ts';
import { FEATURES } from '../pages/features.ts';

/** The pages that put several features together. */
const COMPOSED: Entries = {
  pages: {
    '/': () => import('../pages/OverviewPage.tsx'),
    '/fleet': () => import('../pages/FleetPage.tsx'),
    '/register/:tab?': () => import('../pages/RegisterPage.tsx'),
    '/devices/:thingId/connect': () => import('../pages/ConnectPage.tsx'),
    '/devices/:thingId/:tab?': () => import('../pages/DevicePage.tsx'),
    '/security/:tab?': () => import('../pages/SecurityPage.tsx'),
    '/reports/:tab?': () => import('../pages/ReportsPage.tsx'),
    '/access/:tab?': () => import('../pages/AccessPage.tsx'),
  },
  menu: [
    { href: '/', label: 'Overview', icon: IconLayoutDashboard, section: 'watch', order: 10 },
    {
      href: '/fleet',
      label: 'Fleet',
      icon: IconCpu,
      section: 'watch',
      order: 20,
      covers: ['/devices', '/register', '/claim'],
    },
    { href: '/reports', label: 'Reports', icon: IconFileCertificate, section: 'watch', order: 60 },
    {
      href: '/security',
      label: 'Security',
      icon: IconShieldLock,
      section: 'protect',
      order: 10,
      useCount: () =>
        useGet('/api/fleet/events', { query: { open: true, limit: 1 }, every: 5000 }).data?.total,
    },
    { href: '/access', label: 'Access', icon: IconUsers, section: 'protect', order: 30 },
  ],
};

const ALL = [...FEATURES, COMPOSED];

export const PAGES: [route: string, load: Load][] = ALL.flatMap(({ pages = {} }) => Object.entries(pages));

export const PUBLIC_PAGES = new Map(ALL.flatMap(({ publicPages = {} }) => Object.entries(publicPages)));

export const MENU: MenuItem[] = ALL.flatMap(({ menu = [] }) => menu).sort((a, b) => a.order - b.order);
