import type { UseQueryResult } from '@tanstack/react-query';
import type { CommandLog } from '@twinseal/server/api/commands';
import { urlOf } from '../../lib/api.ts';
import { COMMANDS } from '../../lib/commands.ts';
import { useLive } from '../../lib/live.ts';
import { useGet, useRefresher } from '../../lib/query.ts';

export function useCommandLog(thingId: string): UseQueryResult<CommandLog> {
  const path = { thingId };
  const reload = useRefresher(urlOf('GET', COMMANDS, { path }));
  useLive({ device: thingId }, { command: reload, ready: reload });
  return useGet(COMMANDS, { path, every: 10_000 });
}
