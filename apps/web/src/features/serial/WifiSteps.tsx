import type { ReactNode } from 'react';
import { Panel } from '../../ui/Panel.tsx';

export function WifiSteps(): ReactNode {
  return (
    <Panel title="If it has no Wi-Fi yet">
      <p>Scan the label's other code to join the board's own network, and fill in the page that opens.</p>
      <p>To change its Wi-Fi later, hold its BOOT button for three seconds first.</p>
    </Panel>
  );
}
