import { SimpleGrid, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { bundleFileName } from '../../lib/bundle.ts';
import { Copyable } from '../../ui/Copyable.tsx';
import { Panel } from '../../ui/Panel.tsx';

/** `serial` is the way to provision from the browser, shown beside the command for a board. */
export function Instructions({ thingId, serial }: { thingId: string; serial?: ReactNode }): ReactNode {
  const bundle = `~/Downloads/${bundleFileName(thingId)}`;
  return (
    <SimpleGrid cols={{ base: 1, md: 2 }}>
      <Panel title="With a board" hint="ESP32, ESP32-S3 or ESP32-C3, plugged in by USB">
        <p>
          In the Twinseal folder, this builds and uploads the firmware with PlatformIO, then asks for your
          Wi-Fi.
        </p>
        <Copyable label="the command for a board" text={`pnpm twinseal flash ${bundle}`} />
        {serial}
      </Panel>
      <Panel title="Without a board" hint="The same C firmware, running on this computer">
        <p>It reports temperature and humidity, and has an LED for you to switch.</p>
        <Copyable label="the command without a board" text={`pnpm firmware:host ${bundle}`} />
        <Text size="xs" c="dimmed">
          If you have downloaded it before, your browser adds a number to the name. Use the newest file.
        </Text>
        <p>Or send readings of your own from a Raspberry Pi or a script:</p>
        <Copyable
          label="the command for a script"
          text={`echo '{"climate":{"temperature":21.5}}' | pnpm -s twinseal device run ${bundle}`}
        />
      </Panel>
    </SimpleGrid>
  );
}
