import type { TextInputProps } from '@mantine/core';
import type { ReactNode } from 'react';
import { useGet } from '../lib/query.ts';
import { useRole } from '../lib/session.ts';
import { SuggestField } from './SuggestField.tsx';

/** The field `user`. Only admins may list users, so only they get suggestions. */
export function UserField(props: TextInputProps): ReactNode {
  const users = useGet('/api/fleet/users', { enabled: useRole('admin') }).data?.items ?? [];
  return <SuggestField name="user" suggestions={users.map(({ name }) => name)} {...props} />;
}
