import { TextInput } from '@mantine/core';
import type { DeviceType, TypeProperty } from '@twinseal/server/api/types';
import type { ReactNode } from 'react';
import { send } from '../../lib/api.ts';
import type { Fields } from '../../lib/form.ts';
import { formatAs, formatRange } from '../../lib/format.ts';
import { type PlacedSite, useSites } from '../../lib/sites.ts';
import { type Column, DataTable } from '../../ui/DataTable.tsx';
import { FormButton, rowButton } from '../../ui/FormDialog.tsx';
import { Panel } from '../../ui/Panel.tsx';
import { idOf, settingOf } from './edits.ts';

const labelOf = (setting: TypeProperty): string => setting.label ?? idOf(setting);

export function SiteSettings({ type }: { type: DeviceType }): ReactNode {
  const sites = useSites();
  const settings = type.properties.filter(({ writable }) => writable);
  if (sites.length === 0 || settings.length === 0) return null;

  function save(siteId: string, fields: Fields): Promise<DeviceType> {
    const values = settings.flatMap((setting) => {
      const value = settingOf(fields, idOf(setting), setting.type);
      return value === undefined ? [] : [[idOf(setting), value] as const];
    });
    return send('PUT', '/api/fleet/types/{id}/sites/{siteId}', {
      path: { id: type.id, siteId },
      body: Object.fromEntries(values),
    });
  }
  const describe = ({ id }: PlacedSite): string =>
    settings
      .flatMap((setting) => {
        const value = type.siteSettings[id]?.[idOf(setting)];
        return value === undefined ? [] : `${labelOf(setting)}: ${formatAs(value, setting)}`;
      })
      .join(', ');
  const edit = ({ id, name, mayPlace }: PlacedSite): ReactNode =>
    mayPlace && (
      <FormButton
        {...rowButton('Edit', `the settings of ${name}`)}
        submitLabel="Save"
        onSubmit={(fields) => save(id, fields)}
      >
        {settings.map((setting) => (
          <TextInput
            key={idOf(setting)}
            name={idOf(setting)}
            label={labelOf(setting)}
            description={setting.type === 'boolean' ? 'true or false' : formatRange(setting)}
            placeholder="As above it"
            defaultValue={String(type.siteSettings[id]?.[idOf(setting)] ?? '')}
            {...(setting.type === 'number' && {
              type: 'number',
              step: 'any',
              min: setting.min,
              max: setting.max,
            })}
          />
        ))}
      </FormButton>
    );
  const columns: Column<PlacedSite>[] = [
    { title: 'Site', cell: ({ path }) => <bdi>{path}</bdi> },
    { title: 'Its own values', cell: (site) => describe(site) || 'None' },
    { title: '', cell: edit, tight: true },
  ];
  return (
    <Panel
      title="Settings by site"
      hint="The nearest site's value replaces the default. A device's own replaces both."
      flush
    >
      <DataTable label="Settings by site" rows={sites} rowKey={({ id }) => id} columns={columns} />
    </Panel>
  );
}
