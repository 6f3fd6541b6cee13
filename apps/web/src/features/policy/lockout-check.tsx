import { Checkbox } from '@mantine/core';
import { type ReactNode, useEffect, useState } from 'react';
import { send } from '../../lib/api.ts';
import type { Fields } from '../../lib/form.ts';
import { PolicyRisks, risksOf } from '../../ui/PolicyRisks.tsx';

interface LockoutCheck {
  /** Throws until the user has agreed to whatever the policy would take away. */
  confirm(fields: Fields, policyText: string): Promise<void>;
  /** Goes at the end of each dialog that saves the policy. */
  warning: ReactNode;
}

function Warning({ risks, onClose }: { risks: string[]; onClose: (none: []) => void }): ReactNode {
  useEffect(() => () => onClose([]), [onClose]);
  if (risks.length === 0) return null;
  const agreed = risks.join();
  return (
    <>
      <PolicyRisks risks={risks} />
      <Checkbox key={agreed} name="agreed" value={agreed} label="Do it anyway" />
    </>
  );
}

export function useLockoutCheck(thingId: string): LockoutCheck {
  const [risks, setRisks] = useState<string[]>([]);
  return {
    warning: <Warning risks={risks} onClose={setRisks} />,
    async confirm(fields, policyText) {
      const input = { path: { thingId }, body: JSON.parse(policyText) };
      const check = await send('POST', '/api/fleet/things/{thingId}/policy-check', input);
      const found = risksOf(check);
      setRisks(found);
      if (found.join() !== fields.raw('agreed')) throw new Error('Nothing has been saved yet.');
    },
  };
}
