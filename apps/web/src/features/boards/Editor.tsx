import { Button, Group, TextInput } from '@mantine/core';
import { MAX_TILES } from '@twinseal/server/api/board-limits';
import type { Board, Tile } from '@twinseal/server/api/boards';
import { type ReactNode, useState } from 'react';
import { useLocation } from 'wouter';
import { RequestError, send } from '../../lib/api.ts';
import { useAction } from '../../lib/query.ts';
import { ErrorNote, Note } from '../../ui/Note.tsx';
import { Sheet } from '../../ui/Panel.tsx';
import { Arranger } from './Arranger.tsx';
import { KINDS } from './kinds.ts';
import { freePlace, inReadingOrder, settle } from './layout.ts';
import { type Content, mergeEdits } from './merge.ts';
import { audienceFrom, audienceText, SharingField } from './SharingField.tsx';
import { useScreen } from './screen.ts';
import { TileDialog, type Unfinished } from './TileDialog.tsx';

const BOARD = '/api/fleet/boards/{id}';

const codeOf = (error: unknown): unknown => error instanceof RequestError && Object(error.body).error;

export interface Draft extends Content {
  /** The board as it was when the edit began. */
  base: Content & { revision: number };
  /** Who saved meanwhile. Their changes are in the draft now. */
  mergedWith?: string;
}

export function draftOf({ name, sharing, siteId, revision, tiles = [] }: Board): Draft {
  const content = { name, sharing, siteId, tiles: settle(tiles) };
  return { ...content, base: { ...content, revision } };
}

interface EditorProps {
  id: string;
  draft: Draft;
  /** Undefined ends the edit. */
  onChange: (draft: Draft | undefined) => void;
}

export function Editor({ id, draft, onChange }: EditorProps): ReactNode {
  const { board } = useScreen();
  const [, navigate] = useLocation();
  const [opened, setOpened] = useState<Unfinished>();
  const { name, sharing, siteId, tiles, base, mergedWith } = draft;
  const isNew = !tiles.some((tile) => tile.id === opened?.id);

  const save = useAction(async () => {
    const body = { name, sharing, siteId, tiles: inReadingOrder(tiles), revision: base.revision };
    try {
      await send('PUT', BOARD, { path: { id }, body });
      onChange(undefined);
    } catch (error) {
      if (codeOf(error) !== 'boards:board.changed') throw error;
      const latest = await send('GET', BOARD, { path: { id } });
      const theirs = draftOf(latest);
      onChange({ ...theirs, ...mergeEdits(base, draft, theirs), mergedWith: latest.savedBy ?? 'Someone' });
    }
  });

  const saveAsNew = useAction(async () => {
    const added = await send('POST', '/api/fleet/boards', { body: { name, sharing, siteId, tiles } });
    onChange(undefined);
    navigate(`/boards/${added.id}`);
  });

  function add(type: Tile['type']): void {
    const { width, height } = KINDS[type];
    const tileId = `${type}-${crypto.getRandomValues(new Uint32Array(1)).join()}`;
    setOpened({ id: tileId, type, ...freePlace(tiles, width), width, height });
  }

  function put(changed: Tile): void {
    onChange({
      ...draft,
      tiles: isNew ? [...tiles, changed] : tiles.map((tile) => (tile.id === changed.id ? changed : tile)),
    });
  }

  return (
    <>
      <Sheet>
        <Group p="sm" gap="sm" align="end">
          <TextInput
            label="Name"
            flex="1 1 12rem"
            maxLength={120}
            value={name}
            onChange={({ target }) => onChange({ ...draft, name: target.value })}
          />
          <SharingField
            maw="16rem"
            value={audienceText(draft)}
            onChange={({ target }) => onChange({ ...draft, ...audienceFrom(target.value) })}
          />
          <Button variant="default" onClick={() => onChange(undefined)}>
            Discard
          </Button>
          <Button loading={save.isPending} disabled={name.trim() === ''} onClick={() => save.mutate()}>
            Save
          </Button>
        </Group>
        <Group px="sm" pb="sm" gap={6} role="group" aria-label="Add a tile">
          {Object.entries(KINDS).map(([type, { label, icon: Glyph }]) => (
            <Button
              key={type}
              size="xs"
              variant="default"
              leftSection={<Glyph size={15} />}
              aria-label={`Add: ${label}`}
              disabled={tiles.length >= MAX_TILES}
              onClick={() => add(type as Tile['type'])}
            >
              + {label}
            </Button>
          ))}
        </Group>
      </Sheet>
      {codeOf(save.error) === 'boards:board.notfound' ? (
        <Note
          tone="warn"
          title="Your edit is still here."
          action={<Button onClick={() => saveAsNew.mutate()}>Save as a new board</Button>}
        />
      ) : (
        <ErrorNote error={save.error} />
      )}
      <ErrorNote error={saveAsNew.error} />
      {mergedWith && (
        <Note tone="warn" title={`Not saved yet: ${mergedWith} saved this board while you were editing.`}>
          It now has the changes of you both. Where you both changed the same thing, yours stands. Look it
          over, and save again.
        </Note>
      )}
      <Arranger
        tiles={tiles}
        onChange={(arranged) => onChange({ ...draft, tiles: arranged })}
        onEdit={setOpened}
      />
      {opened && (
        <TileDialog
          tile={opened}
          isNew={isNew}
          site={board?.site ?? null}
          onDone={put}
          onClose={() => setOpened(undefined)}
        />
      )}
    </>
  );
}
