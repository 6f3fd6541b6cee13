import { type UseQueryResult, useQuery } from '@tanstack/react-query';
import type { Me, Role } from '@twinseal/server/api/access';
import { createContext, use } from 'react';
import { send } from './api.ts';
import { queryClient, SESSION_KEY } from './query.ts';

const RANK: Record<Role, number> = { viewer: 0, operator: 1, admin: 2 };

export const MeContext = createContext<Me | undefined>(undefined);

/** Drops everything that was read, so that the next user sees nothing of the last. */
function forgetData(): void {
  queryClient.removeQueries({ predicate: ({ queryKey }) => queryKey[0] !== SESSION_KEY[0] });
}

async function fetchMe(): Promise<Me | null> {
  return (await send('GET', '/api/fleet/login')).me;
}

/** Who is logged in, or null. */
export function useSession(): UseQueryResult<Me | null> {
  return useQuery({ queryKey: SESSION_KEY, queryFn: fetchMe });
}

export async function logIn(name: string, password: string): Promise<void> {
  const me = await send('POST', '/api/fleet/login', { body: { name, password } });
  forgetData();
  queryClient.setQueryData(SESSION_KEY, me);
}

export async function logOut(): Promise<void> {
  await send('POST', '/api/fleet/logout');
  sessionStorage.clear();
  queryClient.setQueryData(SESSION_KEY, null);
}

export function useMe(): Me {
  const me = use(MeContext);
  if (!me) throw new Error('useMe needs a logged-in user.');
  return me;
}

/** Whether the user has `role` or a higher one. The server checks too; this only hides controls. */
export function hasRole(me: Me, role: Role): boolean {
  return RANK[me.role] >= RANK[role];
}

export function useRole(role: Role): boolean {
  return hasRole(useMe(), role);
}
