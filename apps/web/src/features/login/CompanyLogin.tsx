import { Button, Divider } from '@mantine/core';
import { IconBuilding } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { useGet } from '../../lib/query.ts';
import { useUrlState } from '../../lib/url-state.ts';
import { Note } from '../../ui/Note.tsx';

const START = '/api/fleet/login/company';

/** By the code that the server sends the browser back with. */
const FAILURES = new Map([
  [
    'access:provider.unavailable',
    "Your company's login is out of reach. Try again later, or use a password.",
  ],
  ['access:group.missing', 'You are in no group that may use this server. Ask its admin.'],
  ['access:group.toomany', 'Your company lists you in more groups than this server takes. Ask its admin.'],
  ['access:attempt.expired', 'It took too long, or began in another browser. Try again.'],
]);

export function CompanyLogin(): ReactNode {
  const [failure] = useUrlState('login-error');
  if (!useGet('/api/fleet/login').data?.companyLogin) return null;
  const next = failure ? '/' : location.pathname + location.search;
  return (
    <>
      {failure && (
        <Note tone="bad" title="The company login failed.">
          {FAILURES.get(failure) ?? "It was cancelled or refused. The server's log gives the cause."}
        </Note>
      )}
      <Button
        component="a"
        href={`${START}?${new URLSearchParams({ next })}`}
        size="md"
        leftSection={<IconBuilding size={18} />}
      >
        Log in with your company
      </Button>
      <Divider label="or with a password" />
    </>
  );
}
