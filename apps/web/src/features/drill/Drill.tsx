import { Button, Stack, Text } from '@mantine/core';
import { IconMailCheck, IconShieldCheck, IconShieldX, IconTarget } from '@tabler/icons-react';
import type { DrillAttack, DrillReport } from '@twinseal/server/api/drill';
import type { ReactNode } from 'react';
import { send } from '../../lib/api.ts';
import { stringifyJson } from '../../lib/exact-json.ts';
import { humanize } from '../../lib/format.ts';
import { useAction } from '../../lib/query.ts';
import { Empty } from '../../ui/Empty.tsx';
import { Feed, FeedItem } from '../../ui/Feed.tsx';
import { Hex, HexLegend } from '../../ui/Hex.tsx';
import { ErrorNote, Note } from '../../ui/Note.tsx';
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

function Report({ report: { honest, attacks } }: { report: DrillReport }): ReactNode {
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

function Verdict({ report: { passed, stillWorks } }: { report: DrillReport }): ReactNode {
  return (
    <Note tone={passed ? 'good' : 'bad'} title={passed ? 'Every attack was refused.' : 'The drill failed.'}>
      {stillWorks ? 'The device went on working afterwards.' : 'The device delivered nothing afterwards.'}
    </Note>
  );
}

export function Drill(): ReactNode {
  const drill = useAction(() => send('POST', '/api/fleet/drill'));
  const start = (
    <Button size="xs" loading={drill.isPending} onClick={() => drill.mutate()}>
      {drill.data ? 'Run it again' : 'Run the drill'}
    </Button>
  );
  return (
    <>
      <ErrorNote error={drill.error} />
      {drill.data && <Verdict report={drill.data} />}
      <Panel
        title="Security drill"
        hint="Real frames on this server's own broker, against a throwaway simulated device."
        actions={start}
        flush
      >
        {drill.data ? (
          <Report report={drill.data} />
        ) : (
          <Empty icon={IconTarget} title={drill.isPending ? 'The drill is running' : 'See the seal hold'}>
            It publishes a replayed, an altered, a forged, a reflected and a held-back frame, and shows how
            each was refused. That takes about 11 seconds, and leaves your own devices alone.
          </Empty>
        )}
      </Panel>
    </>
  );
}
