import { Anchor, Button, Code, Group, Stack } from '@mantine/core';
import type { Release } from '@twinseal/server/api/updates';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { send } from '../../lib/api.ts';
import { formatNumber } from '../../lib/format.ts';
import { useGet } from '../../lib/query.ts';
import { useRole } from '../../lib/session.ts';
import { Ago } from '../../ui/Ago.tsx';
import { Copyable } from '../../ui/Copyable.tsx';
import { DataTable } from '../../ui/DataTable.tsx';
import { FormButton, rowButton } from '../../ui/FormDialog.tsx';
import { Loaded } from '../../ui/Loaded.tsx';
import { Panel } from '../../ui/Panel.tsx';
import { Tag } from '../../ui/Tag.tsx';

const PUBLISH = 'twinseal firmware publish firmware.bin --key release.key --board esp32 --release 1.0.0';

function FirstRelease(): ReactNode {
  return (
    <Stack p="md" gap="xs" fz="sm">
      <span>No release is published yet. Make a release key once, on your own computer:</span>
      <Copyable text="twinseal firmware keygen release.key" label="the command that makes a key" />
      <span>
        Give each device <Code>--release-key release.key.pub</Code> when you set it up. Then, as an admin,
        sign and upload an image:
      </span>
      <Copyable text={PUBLISH} label="the command that publishes" />
    </Stack>
  );
}

function Actions({ release: { board, version, keyRetired } }: { release: Release }): ReactNode {
  const [isOperator, isAdmin] = [useRole('operator'), useRole('admin')];
  return (
    <Group gap="xs" justify="flex-end" wrap="nowrap">
      {isOperator && !keyRetired && (
        <Button
          size="xs"
          variant="default"
          component={Link}
          href={`/firmware/releases/${version}/roll-out`}
          aria-label={`Roll out ${version}`}
        >
          Roll out
        </Button>
      )}
      {isAdmin && (
        <FormButton
          {...rowButton('Delete', `${version} for ${board}`)}
          danger
          onSubmit={() =>
            send('DELETE', '/api/fleet/firmware/releases/{board}/{version}', { path: { board, version } })
          }
        >
          Devices that run it keep it. No other can get it until it is published again.
        </FormButton>
      )}
    </Group>
  );
}

export function Releases(): ReactNode {
  const releases = useGet('/api/fleet/firmware/releases', { every: 5000 });
  return (
    <Panel
      title="Releases"
      hint="A version may have an image for each board. Select one to see the devices that run it."
      flush
    >
      <Loaded query={releases}>
        {({ items }) => (
          <DataTable
            label="Releases"
            rows={items}
            rowKey={({ board, version }) => `${board}/${version}`}
            empty={<FirstRelease />}
            columns={[
              {
                title: 'Version',
                cell: ({ version }) => (
                  <Anchor
                    component={Link}
                    href={`/fleet?${new URLSearchParams({ firmware: version })}`}
                    fw={560}
                  >
                    {version}
                  </Anchor>
                ),
              },
              { title: 'Board', cell: ({ board }) => board },
              { title: 'Security version', cell: ({ securityVersion }) => securityVersion },
              {
                title: 'Size',
                tight: true,
                cell: ({ size }) => `${formatNumber(Math.ceil(size / 1000))} kB`,
              },
              {
                title: 'Signed by',
                cell: ({ keyId, keyRetired }) => (
                  <>
                    <Code>{keyId}</Code> {keyRetired && <Tag label="Key replaced" tone="warn" />}
                  </>
                ),
              },
              { title: 'Published', tight: true, cell: ({ publishedAt }) => <Ago time={publishedAt} /> },
              { title: '', tight: true, cell: (release) => <Actions release={release} /> },
            ]}
          />
        )}
      </Loaded>
    </Panel>
  );
}

/** Shown once a key has been replaced, to follow the devices that still trust the old one. */
export function ReleaseKeys(): ReactNode {
  const { data } = useGet('/api/fleet/firmware/keys', { every: 15_000, enabled: useRole('admin') });
  if (!data?.items.some(({ replacedBy }) => replacedBy)) return null;
  return (
    <Panel title="Release keys" hint="A device changes to the new key when it is next heard." flush>
      <DataTable
        label="Release keys"
        rows={data.items}
        rowKey={({ keyId }) => keyId}
        columns={[
          { title: 'Key', cell: ({ keyId }) => <Code>{keyId}</Code> },
          { title: 'Devices that trust it', cell: ({ devices = 0 }) => formatNumber(devices) },
          { title: 'Replaced by', cell: ({ replacedBy }) => (replacedBy ? <Code>{replacedBy}</Code> : '—') },
        ]}
      />
    </Panel>
  );
}
