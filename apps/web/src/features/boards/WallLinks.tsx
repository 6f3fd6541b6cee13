import { Button, Modal, Stack, Text, TextInput } from '@mantine/core';
import { useDisclosure } from '@mantine/hooks';
import { IconDeviceTv } from '@tabler/icons-react';
import type { ShownBoard, WallLink } from '@twinseal/server/api/boards';
import type { ReactNode } from 'react';
import { send } from '../../lib/api.ts';
import { useAction, useGet } from '../../lib/query.ts';
import { useRole } from '../../lib/session.ts';
import { useSites } from '../../lib/sites.ts';
import { Ago } from '../../ui/Ago.tsx';
import { DataTable } from '../../ui/DataTable.tsx';
import { Form } from '../../ui/Form.tsx';
import { Loaded } from '../../ui/Loaded.tsx';
import { ErrorNote } from '../../ui/Note.tsx';
import { ShownOnce } from '../../ui/ShownOnce.tsx';

const LINKS = '/api/fleet/wall-links';
const LOOPBACK = /^(?:localhost|127\.[\d.]+|\[::1\])$/;

interface WallLinksProps {
  boardId: string;
  site: ShownBoard['site'];
}

/** The server knows the address that others use only if it was given one, and this browser may use its own. */
function IssuedLink({ url }: { url: string }): ReactNode {
  const issued = new URL(url);
  const reachable = [location, issued].find(({ hostname }) => !LOOPBACK.test(hostname));
  return (
    <ShownOnce name="the link" secret={`${(reachable ?? location).origin}${issued.pathname}${issued.hash}`}>
      Open it in the browser of the wall screen.
      {!reachable &&
        ` On another computer, put this server's address in place of ${location.hostname}, and start the server with --http-host.`}
    </ShownOnce>
  );
}

function Links({ boardId, site }: WallLinksProps): ReactNode {
  const links = useGet(LINKS, { query: { board: boardId } });
  const sites = useSites();
  const issue = useAction((label: string) =>
    send('POST', LINKS, { body: { label, boardId, siteId: site?.id } }),
  );
  const revoke = useAction(async (id: string) => {
    await send('DELETE', '/api/fleet/wall-links/{id}', { path: { id } });
    if (issue.data?.id === id) issue.reset();
  });
  const siteOf = ({ siteId }: WallLink): string =>
    siteId === null ? 'All sites' : (sites.find(({ id }) => id === siteId)?.name ?? siteId);

  return (
    <Stack fz="sm">
      <Text size="sm">
        Whoever has a link sees this board {site ? `for ${site.name}` : 'for all sites'} with no login, later
        changes included. It has no controls, and never shows more than you may read.
      </Text>
      {issue.data ? (
        <IssuedLink url={issue.data.url} />
      ) : (
        <Form
          onSubmit={(fields) => issue.mutate(fields.text('label'))}
          error={issue.error}
          footer={
            <Button type="submit" ml="auto" loading={issue.isPending}>
              Make a link
            </Button>
          }
        >
          <TextInput
            name="label"
            label="Where the screen hangs"
            placeholder="Loading bay"
            required
            maxLength={120}
            data-autofocus
          />
        </Form>
      )}
      <ErrorNote error={revoke.error} />
      <Loaded query={links}>
        {({ items }) => (
          <DataTable
            label="Wall links"
            rows={items}
            rowKey={({ id }) => id}
            columns={[
              { title: 'Screen', cell: ({ label }) => <b>{label}</b> },
              { title: 'Shows', cell: siteOf },
              {
                title: 'Made',
                cell: ({ maker, createdAt }) => (
                  <>
                    by {maker}, <Ago time={createdAt} />
                  </>
                ),
              },
              {
                title: '',
                cell: ({ id, label }) => (
                  <Button
                    size="xs"
                    variant="default"
                    c="var(--bad)"
                    aria-label={`Revoke ${label}`}
                    onClick={() => revoke.mutate(id)}
                  >
                    Revoke
                  </Button>
                ),
              },
            ]}
          />
        )}
      </Loaded>
    </Stack>
  );
}

export function WallLinks(props: WallLinksProps): ReactNode {
  const [opened, { open, close }] = useDisclosure(false);
  if (!useRole('operator')) return null;
  return (
    <>
      <Button variant="default" leftSection={<IconDeviceTv size={16} />} onClick={open}>
        Wall links
      </Button>
      <Modal opened={opened} onClose={close} title="Wall links" size="44rem" closeOnClickOutside={false}>
        <Links {...props} />
      </Modal>
    </>
  );
}
