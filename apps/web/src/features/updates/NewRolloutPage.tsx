import { Anchor, Button, Stack, Text, TextInput } from '@mantine/core';
import type { ReactNode } from 'react';
import { Link, useLocation, useParams } from 'wouter';
import { send } from '../../lib/api.ts';
import { useFleetFilter } from '../../lib/fleet-filter.ts';
import { FieldError, type Fields } from '../../lib/form.ts';
import { count } from '../../lib/format.ts';
import { useAction, useGet } from '../../lib/query.ts';
import { FleetFilters } from '../../ui/FleetFilters.tsx';
import { Form } from '../../ui/Form.tsx';
import { Loaded } from '../../ui/Loaded.tsx';
import { Page } from '../../ui/Page.tsx';
import { Panel } from '../../ui/Panel.tsx';

const WEEK_MINUTES = 10_080;
const NAMES_SHOWN = 5;

function readStages(fields: Fields): number[] {
  const shares = fields
    .text('stages')
    .split(/[\s,;%]+/)
    .filter(Boolean)
    .map(Number);
  if (shares.every((share, index) => share > (shares[index - 1] ?? 0) && share <= 100)) return shares;
  throw new FieldError('stages', 'Give rising percentages up to 100, as in 1, 10, 50.');
}

export default function NewRolloutPage(): ReactNode {
  const { version = '' } = useParams();
  const [, navigate] = useLocation();
  const select = useFleetFilter();
  const matches = useGet('/api/fleet/devices', { query: { ...select, limit: NAMES_SHOWN } });
  const total = matches.data?.total ?? 0;
  const start = useAction(async (fields: Fields) => {
    const { id } = await send('POST', '/api/fleet/firmware/rollouts', {
      body: {
        version,
        select,
        all: true,
        stages: readStages(fields),
        watchSeconds: 60 * fields.number('watchSeconds'),
        stageSeconds: 60 * fields.number('stageSeconds'),
        maxFailures: fields.number('maxFailures'),
      },
    });
    navigate(`/firmware/rollouts/${id}`, { replace: true });
  });
  const back = (
    <Anchor component={Link} href="/firmware">
      Firmware
    </Anchor>
  );
  const submit = (
    <Button type="submit" mr="auto" loading={start.isPending} disabled={total === 0}>
      Start the rollout
    </Button>
  );
  return (
    <Page title={`Roll out ${version}`} above={back}>
      <Panel
        title="Devices"
        hint="Each gets the image for its board. Those that take no updates are skipped."
      >
        <Stack gap="xs">
          <FleetFilters />
          <Loaded query={matches}>
            {({ items }) => (
              <Text size="sm" role="status">
                <strong>{count(total, 'device')}</strong>
                {total > 0 && `: ${items.map(({ name, thingId }) => name ?? thingId).join(', ')}`}
                {total > items.length && ' and more'}
              </Text>
            )}
          </Loaded>
        </Stack>
      </Panel>
      <Panel title="Stages" hint="Devices that are online go first.">
        <Form onSubmit={start.mutate} error={start.error} footer={submit}>
          <Stack maw="28rem">
            <TextInput
              name="stages"
              label="Percent of the devices that each stage reaches"
              description="A last stage takes the rest. Leave it empty to update all at once."
              defaultValue="1, 10, 50"
            />
            <TextInput
              name="watchSeconds"
              type="number"
              min={0}
              max={WEEK_MINUTES}
              required
              label="Minutes to watch a stage for crashes"
              defaultValue={5}
            />
            <TextInput
              name="stageSeconds"
              type="number"
              min={1}
              max={WEEK_MINUTES}
              required
              label="Minutes that a stage waits for absent devices"
              description="They still update when they return."
              defaultValue={60}
            />
            <TextInput
              name="maxFailures"
              type="number"
              min={0}
              required
              label="Failures allowed"
              description="One more refusal, rollback or crash halts the rollout."
              defaultValue={0}
            />
          </Stack>
        </Form>
      </Panel>
    </Page>
  );
}
