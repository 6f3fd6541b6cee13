import {
  IconCheck,
  IconClock,
  IconHourglassOff,
  IconQuestionMark,
  IconSend,
  IconX,
} from '@tabler/icons-react';
import type { CommandState } from '@twinseal/server/api/commands';
import type { Look } from './Tag.tsx';

export const COMMAND_LOOKS: Record<CommandState, Look> = {
  queued: { label: 'Queued', tone: 'quiet', icon: IconClock },
  sent: { label: 'Sent', tone: 'calm', icon: IconSend },
  acknowledged: { label: 'Acknowledged', tone: 'good', icon: IconCheck },
  failed: { label: 'Failed', tone: 'bad', icon: IconX },
  expired: { label: 'Expired', tone: 'warn', icon: IconHourglassOff },
  unknown: { label: 'Unknown', tone: 'warn', icon: IconQuestionMark },
};
