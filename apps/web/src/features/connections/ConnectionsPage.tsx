import { IconPlugConnected } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { useGet } from '../../lib/query.ts';
import { Empty } from '../../ui/Empty.tsx';
import { Feed } from '../../ui/Feed.tsx';
import { Loaded } from '../../ui/Loaded.tsx';
import { Page } from '../../ui/Page.tsx';
import { Panel } from '../../ui/Panel.tsx';
import { AddConnection } from './AddConnection.tsx';
import { ConnectionItem } from './ConnectionItem.tsx';

export default function ConnectionsPage(): ReactNode {
  return (
    <Page
      title="Connections"
      lead="Send readings on to other systems, and take values in from devices that do not seal."
    >
      <Panel title="All connections" actions={<AddConnection />} flush>
        <Loaded query={useGet('/api/fleet/connections', { every: 2000 })}>
          {({ items }) =>
            items.length === 0 ? (
              <Empty icon={IconPlugConnected} title="No connections">
                Add one for an MQTT broker, Kafka, or a database that Grafana reads.
              </Empty>
            ) : (
              <Feed label="Connections">
                {items.map((summary) => (
                  <ConnectionItem key={summary.connection.id} summary={summary} />
                ))}
              </Feed>
            )
          }
        </Loaded>
      </Panel>
    </Page>
  );
}
