import { Button, Group, Text } from '@mantine/core';
import { boardName, drawLabel, type Label } from '@twinseal/server/provisioning';
import type { ReactNode } from 'react';
import { saveFile } from '../../lib/download.ts';
import classes from './PrintableLabel.module.css';

export function PrintableLabel({ label }: { label: Label }): ReactNode {
  const [name, svg] = [boardName(label.handle), drawLabel(label)];
  return (
    <>
      <img
        className={classes.label}
        src={`data:image/svg+xml,${encodeURIComponent(svg)}`}
        alt={`The label of ${name}, with the code ${label.code}`}
      />
      <Text size="sm">Print or save it now: its code is not shown again. Keep it from strangers.</Text>
      <Group gap="xs">
        <Button onClick={() => print()}>Print the label</Button>
        <Button
          variant="default"
          onClick={() => saveFile(`${name}.svg`, new Blob([svg], { type: 'image/svg+xml' }))}
        >
          Save it
        </Button>
      </Group>
    </>
  );
}
