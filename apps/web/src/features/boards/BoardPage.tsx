import { Anchor, Button, Group, NativeSelect } from '@mantine/core';
import { IconLayoutBoard } from '@tabler/icons-react';
import { OVERVIEW_ID } from '@twinseal/server/api/board-limits';
import type { BoardSummary, Tile } from '@twinseal/server/api/boards';
import { type ReactNode, useEffect, useEffectEvent } from 'react';
import { Link, useLocation, useParams } from 'wouter';
import { jsonBody, send, urlOf } from '../../lib/api.ts';
import { useDraft } from '../../lib/draft.ts';
import { count } from '../../lib/format.ts';
import { useOwnStream } from '../../lib/live.ts';
import { noteEndedLogin, useAction, useGet } from '../../lib/query.ts';
import { useChosenSite, useSites } from '../../lib/sites.ts';
import { useUrlState } from '../../lib/url-state.ts';
import { Empty } from '../../ui/Empty.tsx';
import { FormButton } from '../../ui/FormDialog.tsx';
import { Spinner } from '../../ui/Loaded.tsx';
import { ErrorNote } from '../../ui/Note.tsx';
import { Page } from '../../ui/Page.tsx';
import { Sheet } from '../../ui/Panel.tsx';
import { type Draft, draftOf, Editor } from './Editor.tsx';
import { NewBoardButton } from './NewBoardButton.tsx';
import { ScreenContext, useScreen } from './screen.ts';
import { useBoardStream } from './stream.ts';
import { NotLiveNote, SimulatedTag, Tiles } from './Tiles.tsx';
import { WallLinks } from './WallLinks.tsx';

const BOARD = '/api/fleet/boards/{id}';

/** A board that is shared with a site offers that site and those within it. */
function SitePicker({ limit }: { limit: string | null }): ReactNode {
  const [chosen, choose] = useUrlState('site');
  const shown = useScreen().board?.site?.id ?? '';
  const sites = useSites();
  // Someone who does not see that site sees only sites within it, as far as this board goes.
  const within = sites.filter((site) => [site, ...site.above].some(({ id }) => id === limit));
  const options = (within.length > 0 ? within : sites).map(({ id, path }) => ({ value: id, label: path }));
  if (chosen && !options.some(({ value }) => value === chosen))
    options.push({ value: chosen, label: chosen });
  if (options.length === 0) return null;
  return (
    <NativeSelect
      aria-label="Site"
      maw="16rem"
      data={limit === null ? [{ value: '', label: 'All sites' }, ...options] : options}
      value={chosen || (limit === null ? '' : shown)}
      onChange={({ target }) => choose(target.value)}
    />
  );
}

function DeleteButton({ board, onDeleted }: { board: BoardSummary; onDeleted: () => void }): ReactNode {
  const [, navigate] = useLocation();
  const links = useGet('/api/fleet/wall-links', { query: { board: board.id } }).data?.items.length;
  async function remove(): Promise<void> {
    await send('DELETE', BOARD, { path: { id: board.id } });
    onDeleted();
    navigate('/boards');
  }
  return (
    <FormButton label="Delete" title={`Delete ${board.name}`} submitLabel="Delete" danger onSubmit={remove}>
      It goes for everyone who sees it
      {links ? `, and its ${count(links, 'wall link ends', 'wall links end')}` : ''}.
    </FormButton>
  );
}

/** Where a tile stands changes nothing that the server sends, so a move must not open the stream anew. */
function withoutPlaces(tiles: Tile[]): Tile[] {
  return tiles.map((tile) => ({ ...tile, x: 0, y: 0, width: 1, height: 1 }));
}

function Content({ mayEdit }: { mayEdit: boolean }): ReactNode {
  const { board, failure } = useScreen();
  if (!board) return !failure && <Spinner />;
  if (board.tiles.length > 0) return <Tiles />;
  return (
    <Sheet>
      <Empty icon={IconLayoutBoard} title="This board has no tiles">
        {mayEdit ? 'Choose Edit to add some.' : 'One of its editors can add some.'}
      </Empty>
    </Sheet>
  );
}

function Board({ id }: { id: string }): ReactNode {
  const site = useChosenSite();
  const [draft, setDraft] = useDraft<Draft>(`board ${id}`);
  const [wantsEditor, setWantsEditor] = useUrlState('edit');
  const summary = useGet('/api/fleet/boards').data?.items.find((board) => board.id === id);
  const url = urlOf('POST', '/api/fleet/boards/{id}/live', { path: { id } });
  const screen = useBoardStream(
    url,
    jsonBody('POST', url, { site, tiles: draft && withoutPlaces(draft.tiles) }),
    site,
  );
  const edit = useAction(async () => setDraft(draftOf(await send('GET', BOARD, { path: { id } }))));
  const { board, failure, isRefused } = screen;

  useOwnStream();
  useEffect(() => noteEndedLogin(failure), [failure]);
  const openEditor = useEffectEvent(() => {
    setWantsEditor('');
    if (!draft) edit.mutate();
  });
  useEffect(() => {
    if (wantsEditor) openEditor();
  }, [wantsEditor]);

  const actions = summary && (
    <>
      <SitePicker limit={summary.siteId} />
      {draft ? (
        <DeleteButton board={summary} onDeleted={() => setDraft(undefined)} />
      ) : (
        <>
          {board && <WallLinks boardId={id} site={board.site} />}
          {(summary.mayEdit || id === OVERVIEW_ID) && (
            <NewBoardButton copied={id} label={summary.mayEdit ? 'Copy' : 'Copy and edit'} />
          )}
          {summary.mayEdit && (
            <Button loading={edit.isPending} onClick={() => edit.mutate()}>
              Edit
            </Button>
          )}
        </>
      )}
    </>
  );
  return (
    <ScreenContext value={screen}>
      <Page
        title={board?.name ?? summary?.name ?? 'Board'}
        above={
          <Group gap="xs" mih="1.4rem">
            <Anchor component={Link} href="/boards">
              Boards
            </Anchor>
            <SimulatedTag />
          </Group>
        }
        actions={actions}
      >
        <ErrorNote error={edit.error ?? (isRefused ? (failure ?? null) : null)} />
        <NotLiveNote />
        {draft ? (
          <Editor id={id} draft={draft} onChange={setDraft} />
        ) : (
          <Content mayEdit={summary?.mayEdit ?? false} />
        )}
      </Page>
    </ScreenContext>
  );
}

export function BoardPage(): ReactNode {
  const { id = '' } = useParams();
  return <Board key={id} id={id} />;
}
