import { Button, Group, Text, Textarea, TextInput } from '@mantine/core';
import { IconKeyOff } from '@tabler/icons-react';
import type { DeviceChanges, KeyStatus } from '@twinseal/server/api/devices';
import type { DeviceDetail } from '@twinseal/server/api/fleet';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { send } from '../../lib/api.ts';
import { saveBundle } from '../../lib/bundle.ts';
import { deviceHref } from '../../lib/device.ts';
import type { Fields } from '../../lib/form.ts';
import { count } from '../../lib/format.ts';
import { useGet } from '../../lib/query.ts';
import { useRole } from '../../lib/session.ts';
import { SUITE_NAMES } from '../../lib/suites.ts';
import { Ago } from '../../ui/Ago.tsx';
import { DeviceLosses } from '../../ui/DeviceLosses.tsx';
import { DownloadBundle } from '../../ui/DownloadBundle.tsx';
import { Empty } from '../../ui/Empty.tsx';
import { Facts } from '../../ui/Facts.tsx';
import { FormButton } from '../../ui/FormDialog.tsx';
import { Note } from '../../ui/Note.tsx';
import { Columns } from '../../ui/Page.tsx';
import { Panel, Sheet } from '../../ui/Panel.tsx';
import { type Look, Tag } from '../../ui/Tag.tsx';

const LOOKS: Record<KeyStatus['state'], Look> = {
  active: { label: 'Active', tone: 'good' },
  'rotation-wished': { label: 'Rotation waits for the device', tone: 'calm' },
  'rotation-pending': { label: 'New key agreed, not yet used', tone: 'calm' },
  revoked: { label: 'Revoked', tone: 'bad' },
};

interface KeyProps {
  device: DeviceDetail;
  status: KeyStatus;
}

function change(thingId: string, changes: DeviceChanges): Promise<KeyStatus> {
  return send('PATCH', '/api/fleet/devices/{thingId}', { path: { thingId }, body: changes });
}

function Rotation({ device: { thingId, link }, status }: KeyProps): ReactNode {
  if (link.sessionAt !== undefined && !link.canRotate) {
    return (
      <Note tone="calm" title="This firmware cannot rotate its key.">
        Re-issue it instead.
      </Note>
    );
  }
  const schedule = (fields: Fields): Promise<KeyStatus> =>
    change(thingId, { rotateEveryDays: fields.number('rotateEveryDays') || null });
  return (
    <Panel
      title="Rotation"
      hint="Both ends agree on a new key over the sealed link. An old bundle cannot read what follows."
    >
      <Group gap="xs">
        <FormButton
          label="Rotate now"
          title="Rotate the key"
          submitLabel="Rotate"
          onSubmit={() => send('POST', '/api/fleet/devices/{thingId}/rotate', { path: { thingId } })}
        >
          The device goes on reporting, and changes its key when it is next in touch. Bundles downloaded
          before then stop working.
        </FormButton>
        <FormButton
          label="Set a schedule"
          title="Rotate on a schedule"
          submitLabel="Save"
          onSubmit={schedule}
        >
          <TextInput
            name="rotateEveryDays"
            label="Days between rotations"
            description="1 to 3,650. Leave it empty for the server's default."
            type="number"
            min={1}
            max={3650}
            defaultValue={status.rotateEveryDays ?? ''}
            data-autofocus
          />
        </FormButton>
      </Group>
    </Panel>
  );
}

function Withdrawal({ device, status }: KeyProps): ReactNode {
  const { thingId, may } = device;
  const reissue = async (): Promise<void> =>
    saveBundle(thingId, await send('POST', '/api/fleet/devices/{thingId}/reissue', { path: { thingId } }));
  return (
    <Panel
      title="Lost or stolen?"
      hint="Both take effect at once, for the broker login too. The twin and its history stay."
    >
      <Group gap="xs">
        {may.downloadBundle && (
          <FormButton
            label="Re-issue"
            title="Re-issue the key"
            submitLabel="Re-issue and download"
            danger
            onSubmit={reissue}
          >
            The present key stops working and you get a new bundle. The device is cut off until you load that
            bundle onto it.
          </FormButton>
        )}
        {status.state !== 'revoked' && (
          <FormButton
            label="Revoke"
            title={`Revoke ${thingId}`}
            submitLabel="Revoke"
            danger
            onSubmit={() => send('POST', '/api/fleet/devices/{thingId}/revoke', { path: { thingId } })}
          >
            The device is cut off at once. To bring it back, re-issue its key and load the new bundle.
            <DeviceLosses device={device} />
          </FormButton>
        )}
      </Group>
    </Panel>
  );
}

function Bundle({ device: { thingId, may }, status }: KeyProps): ReactNode {
  const hint = may.downloadBundle
    ? "Only the device's key holders may download it."
    : 'You are not one of its key holders. As an admin, you can add yourself.';
  return (
    <Panel title="Key bundle" hint={hint}>
      <Group gap="xs">
        {may.downloadBundle && status.state !== 'revoked' && (
          <>
            <DownloadBundle thingId={thingId} status={status} />
            <Button component={Link} href={deviceHref(thingId, 'connect')} variant="default">
              Load it onto a device
            </Button>
          </>
        )}
        <FormButton
          label="Key holders"
          title="Who may download the bundle"
          submitLabel="Save"
          onSubmit={(fields) => change(thingId, { keyHolders: fields.lines('keyHolders') })}
        >
          <Textarea
            name="keyHolders"
            label="Key holders"
            description="Policy subjects, such as local:alice, one a line."
            rows={4}
            defaultValue={status.keyHolders.join('\n')}
            data-autofocus
          />
        </FormButton>
      </Group>
    </Panel>
  );
}

function Status({ status }: { status: KeyStatus }): ReactNode {
  return (
    <Panel title="Key" actions={<Tag {...LOOKS[status.state]} />}>
      <Facts
        facts={{
          Cipher: SUITE_NAMES[status.suite],
          Version: status.keyVersion,
          'Last changed': <Ago time={status.keySince} />,
          Revoked: status.revokedAt ? <Ago time={status.revokedAt} /> : undefined,
          Schedule: status.rotateEveryDays ? `Every ${count(status.rotateEveryDays, 'day')}` : 'On demand',
          'Next rotation': status.nextRotationAt ? <Ago time={status.nextRotationAt} /> : undefined,
          Handle: <code>{status.handle}</code>,
          Broker: <code>{status.brokerUrl}</code>,
          'Key holders': status.keyHolders.join(', ') || 'None',
        }}
      />
      <Text size="xs" c="dimmed">
        The broker knows this device only by its handle, never by its thing ID.
      </Text>
    </Panel>
  );
}

function BackupWarning({ status }: { status: KeyStatus }): ReactNode {
  const backupAt = useGet('/api/fleet/backup').data?.lastBackupAt;
  if (!backupAt || backupAt >= status.keySince) return null;
  return (
    <Note tone="warn" title="This key is newer than the last backup.">
      Restoring the backup of <Ago time={backupAt} /> would lock the device out. Run{' '}
      <code>twinseal backup</code> again.
    </Note>
  );
}

export default function DeviceKey({ device }: { device: DeviceDetail }): ReactNode {
  const { key: status, may } = device;
  const isAdmin = useRole('admin');
  const isOperator = useRole('operator');
  if (!status) {
    return (
      <Sheet>
        <Empty icon={IconKeyOff} title="No key to show">
          Registering a device under this thing ID gives it a key and keeps the twin.
        </Empty>
      </Sheet>
    );
  }
  if (!may.manageKeys && !may.downloadBundle) return <Status status={status} />;
  const usable = status.state !== 'revoked';
  return (
    <Columns aside={<Status status={status} />}>
      {usable && isOperator && <BackupWarning status={status} />}
      {(may.downloadBundle || isAdmin) && <Bundle device={device} status={status} />}
      {usable && may.manageKeys && <Rotation device={device} status={status} />}
      {may.manageKeys && <Withdrawal device={device} status={status} />}
    </Columns>
  );
}
