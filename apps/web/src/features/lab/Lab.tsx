import type { ReactNode } from 'react';
import { Copyable } from '../../ui/Copyable.tsx';
import { Panel } from '../../ui/Panel.tsx';

export function Lab(): ReactNode {
  return (
    <Panel title="Measure this computer" hint="Run this in the Twinseal folder.">
      <Copyable label="the command" text="pnpm -s twinseal lab" />
    </Panel>
  );
}
