import { addAuditCommands } from '../api/audit/cli.ts';
import { addDeviceRegistryCommands } from '../api/devices/cli.ts';
import { addKeyCommands } from '../api/devices/key-cli.ts';
import { addEventCommands } from '../api/events/cli.ts';
import { addGroupCommands } from '../api/groups/cli.ts';
import { addLegacyCommands } from '../api/legacy/cli.ts';
import { addTokenCommands } from '../api/login/token-cli.ts';
import { addUserCommands } from '../api/login/user-cli.ts';
import { addSiteCommands } from '../api/sites/cli.ts';
import { addAlertCommands, addRuleCommands } from '../features/alerts/cli.ts';
import { addChannelCommands } from '../features/channels/cli.ts';
import type { Feature } from '../features/feature.ts';
import { addJobCommands } from '../features/jobs/cli.ts';
import { addReportCommands } from '../features/reports/cli.ts';
import { addTypeCommands } from '../features/types/cli.ts';
import { addFirmwareCommands } from '../features/updates/cli.ts';
import { addBackupCommands } from '../tools/backup/cli.ts';
import { addDrillCommands } from '../tools/drill/cli.ts';
import { addFlashCommands, addLabelCommands } from '../tools/flash/cli.ts';
import { addLabCommands } from '../tools/lab/cli.ts';
import { addSimulateCommands } from '../tools/simulate/cli.ts';

/** Everything above the link. Those up to idempotency come first because their hooks apply to every route. */
export const FEATURES: readonly Feature[] = [
  { server: () => import('../api/operations/install.ts') },
  { server: () => import('../api/login/install.ts'), cli: ['People', addUserCommands, addTokenCommands] },
  { server: () => import('../api/limits/install.ts') },
  { server: () => import('../api/idempotency/install.ts') },
  { server: () => import('../api/audit/routes.ts'), cli: ['People', addAuditCommands] },
  { server: () => import('../api/ditto/install.ts') },
  {
    server: () => import('../api/devices/install.ts'),
    cli: ['Devices', addDeviceRegistryCommands, addKeyCommands],
  },
  { server: () => import('../api/events/routes.ts'), cli: ['Devices', addEventCommands] },
  { server: () => import('../api/link/install.ts') },
  { server: () => import('../api/legacy/routes.ts'), cli: ['Devices', addLegacyCommands] },
  { server: () => import('../api/groups/routes.ts'), cli: ['Devices', addGroupCommands] },
  { server: () => import('../api/sites/routes.ts'), cli: ['Devices', addSiteCommands] },
  { server: () => import('../api/fleet/install.ts') },
  {
    server: () => import('../features/alerts/install.ts'),
    cli: ['Alerts', addAlertCommands, addRuleCommands],
  },
  { server: () => import('../features/boards/install.ts') },
  { server: () => import('../features/channels/install.ts'), cli: ['Alerts', addChannelCommands] },
  { server: () => import('../features/connections/install.ts') },
  { server: () => import('../features/diagnostics/install.ts') },
  { server: () => import('../features/history/install.ts') },
  { server: () => import('../features/jobs/install.ts'), cli: ['Devices', addJobCommands] },
  { server: () => import('../features/lockouts/install.ts') },
  { server: () => import('../features/reports/install.ts'), cli: ['Alerts', addReportCommands] },
  { server: () => import('../features/types/install.ts'), cli: ['Devices', addTypeCommands] },
  { server: () => import('../features/updates/install.ts'), cli: ['Devices', addFirmwareCommands] },
  { server: () => import('../features/vendors/routes.ts') },
  { server: () => import('../features/wot/install.ts') },
  { server: () => import('../tools/simulate/install.ts'), cli: ['Devices', addSimulateCommands] },
  { server: () => import('../tools/drill/install.ts'), cli: ['Devices', addDrillCommands] },
  { server: () => import('../tools/lab/install.ts'), cli: ['Measuring', addLabCommands] },
  { cli: ['Devices', addFlashCommands] },
  { server: () => import('../features/labels/install.ts'), cli: ['Devices', addLabelCommands] },
  { server: () => import('../tools/backup/install.ts'), cli: ['Server', addBackupCommands] },
];
