import type { Icon } from '@tabler/icons-react';
import type { Role } from '@twinseal/server/api/access';
import type { DeviceDetail } from '@twinseal/server/api/fleet';
import type { ComponentType } from 'react';

export type Load<Props = object> = () => Promise<{ default: ComponentType<Props> }>;

export const MENU_SECTIONS = ['watch', 'manage', 'protect', 'learn'] as const;

export interface MenuItem {
  href: string;
  label: string;
  icon: Icon;
  section: (typeof MENU_SECTIONS)[number];
  /** Its place in the section, lowest first. */
  order: number;
  /** The least role that sees it. */
  role?: Role;
  /** Other addresses that belong to it. */
  covers?: string[];
  /** A hook for the number of open items, which shows beside the label. */
  useCount?: () => number | undefined;
}

export interface DeviceTab {
  slug: string;
  label: string;
  /** Its place among the tabs, lowest first. */
  order: number;
  load: Load<{ device: DeviceDetail }>;
  when?: (device: DeviceDetail) => boolean;
}

/** The ways into a feature. A folder under features/ exports them from its `entries.ts`. */
export interface Entries {
  /** By route, such as `/alerts/:tab?`. */
  pages?: Record<string, Load>;
  /** By path. They need no login, and have no menu around them. */
  publicPages?: Record<string, Load>;
  menu?: MenuItem[];
  deviceTabs?: DeviceTab[];
}
