import { Anchor, Stack, Text } from '@mantine/core';
import { IconMailCheck, IconShieldCheck, IconShieldX } from '@tabler/icons-react';
import type { DrillAttack, DrillReport } from '@twinseal/server/api/drill';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { stringifyJson } from '../../lib/exact-json.ts';
import { humanize } from '../../lib/format.ts';
import { DataTable } from '../../ui/DataTable.tsx';
import { Feed, FeedItem } from '../../ui/Feed.tsx';
import { Hex, HexLegend } from '../../ui/Hex.tsx';
import { Panel } from '../../ui/Panel.tsx';
import { Tag } from '../../ui/Tag.tsx';

function Attempt({ attack }: { attack: DrillAttack }): ReactNode {
  const tone = attack.refused ? 'good' : 'bad';
  const label = attack.refused ? `Refused by the ${attack.refusedBy}: ${attack.verdict}` : 'Not refused';
  return (
    <FeedItem
      icon={attack.refused ? IconShieldCheck : IconShieldX}
      tone={tone}
      title={
        <>
          {humanize(attack.attack)} <Tag tone={tone} label={label} />
        </>
      }
      meta={attack.description}
    >
      <Stack gap={4}>
        <Hex hex={attack.hex} />
        {attack.explanation}
      </Stack>
    </FeedItem>
  );
}

export function Frames({ report: { honest, attacks } }: { report: DrillReport }): ReactNode {
  return (
    <Feed label="Frames of the drill">
      <FeedItem
        icon={IconMailCheck}
        tone="calm"
        title="A genuine reading"
        meta={
          <>
            As the broker saw it on {honest.topic}: <HexLegend />
          </>
        }
      >
        <Hex hex={honest.hex} />
        <Text size="sm" mt={4}>
          Opened with the key: <code>{stringifyJson(honest.plaintext)}</code>
        </Text>
      </FeedItem>
      {attacks.map((attack) => (
        <Attempt key={attack.attack} attack={attack} />
      ))}
    </Feed>
  );
}

export function Proof({ report: { thingId, twin } }: { report: DrillReport }): ReactNode {
  const isUnchanged = stringifyJson(twin.before) === stringifyJson(twin.after);
  return (
    <Panel
      title="The twin before and after"
      hint={
        <>
          The forged and the altered frame both said that the door is open.{' '}
          <Anchor
            component={Link}
            href={`/security?thing=${encodeURIComponent(thingId)}`}
            inherit
            underline="always"
          >
            See the drill's events
          </Anchor>
        </>
      }
      actions={<Tag tone={isUnchanged ? 'good' : 'bad'} label={isUnchanged ? 'Unchanged' : 'Changed'} />}
      flush
    >
      <DataTable
        label="The twin before and after"
        rows={[
          { when: 'Before the first attack', ...twin.before },
          { when: 'After the last attack', ...twin.after },
        ]}
        rowKey={({ when }) => when}
        columns={[
          { title: 'When', cell: ({ when }) => when },
          { title: 'Revision', cell: ({ revision }) => revision },
          { title: 'Features', cell: ({ features }) => <code>{stringifyJson(features)}</code> },
        ]}
      />
    </Panel>
  );
}
