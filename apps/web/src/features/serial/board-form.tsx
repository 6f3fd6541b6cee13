// What the two ways of setting a board up share: the firmware and Wi-Fi fields, and the steps up to its key.
import { NativeSelect, PasswordInput, Text, TextInput } from '@mantine/core';
import type { Release } from '@twinseal/server/api/updates';
import { checkWifi, type Provisioner, type Wifi } from '@twinseal/server/provisioning';
import { type ReactNode, useState } from 'react';
import type { Fields } from '../../lib/form.ts';
import { useGet } from '../../lib/query.ts';
import { Note } from '../../ui/Note.tsx';
import { choosePort, withProvisioner } from './session.ts';

export const hasWebSerial = (): boolean => 'serial' in navigator;

export function NoWebSerial(): ReactNode {
  return (
    <Text size="sm" c="dimmed">
      Chrome and Edge can set a board up from this page, over HTTPS or on localhost.
    </Text>
  );
}

interface Board {
  provisioner: Provisioner;
  /** Absent when a phone is to give it. */
  wifi: Wifi | undefined;
  releaseKey: string | undefined;
}

interface BoardForm {
  inputs: ReactNode;
  progress: ReactNode;
  /** Asks for the port, writes the chosen firmware, and hands the running board to `talk`. */
  run<Result>(fields: Fields, talk: (board: Board) => Promise<Result>): Promise<Result>;
}

const nameOf = ({ board, version }: Release): string => `${version} for ${board}`;

export function useBoardForm(): BoardForm {
  const [step, setStep] = useState<string>();
  const published = useGet('/api/fleet/firmware/releases').data?.items;
  const releases = published?.filter(({ hasLoader, keyRetired }) => hasLoader && !keyRetired) ?? [];

  async function run<Result>(fields: Fields, talk: (board: Board) => Promise<Result>): Promise<Result> {
    const wifi = fields.raw('ssid')
      ? { ssid: fields.raw('ssid'), passphrase: fields.raw('passphrase') }
      : undefined;
    if (wifi) checkWifi(wifi);
    const release = releases.find((candidate) => nameOf(candidate) === fields.text('release'));
    const port = await choosePort();
    try {
      if (release) await (await import('./write-release.ts')).writeRelease(port, release, setStep);
      const releaseKey = release?.releaseKey;
      return await withProvisioner(port, setStep, (provisioner) => talk({ provisioner, wifi, releaseKey }));
    } finally {
      setStep(undefined);
    }
  }

  const inputs = (
    <>
      <NativeSelect
        name="release"
        label="Firmware"
        description={
          published && releases.length === 0
            ? 'A blank board needs a release. Publish one with: twinseal firmware publish'
            : 'A blank board needs a release. The board then takes updates signed by the same key.'
        }
        data={[{ value: '', label: 'Keep what is on the board' }, ...releases.map(nameOf)]}
      />
      <TextInput
        name="ssid"
        label="Wi-Fi network"
        description="It must be on 2.4 GHz. Leave it empty to give it later, from a phone."
        autoComplete="off"
      />
      <PasswordInput
        name="passphrase"
        label="Wi-Fi password"
        description="It goes to the board only, never to the server."
        autoComplete="new-password"
      />
    </>
  );
  return { inputs, progress: step && <Note tone="calm" title={`${step}…`} />, run };
}
