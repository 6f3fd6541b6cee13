import { NativeSelect, type NativeSelectProps } from '@mantine/core';
import type { DeviceType } from '@twinseal/server/api/types';
import type { ReactNode } from 'react';
import { useGet } from '../lib/query.ts';
import { useUrlState } from '../lib/url-state.ts';
import { UrlSelect } from './UrlSelect.tsx';

export function useTypes(): DeviceType[] {
  return useGet('/api/fleet/types').data?.items ?? [];
}

/** Narrows a page to one type. One that is gone still narrows it, so it must show. */
export function TypeFilter(): ReactNode {
  const [chosen] = useUrlState('type');
  const options = Object.fromEntries([
    ...(chosen ? [[chosen, chosen]] : []),
    ...useTypes().map(({ id, name }) => [id, name]),
  ]);
  if (Object.keys(options).length === 0) return null;
  return <UrlSelect parameter="type" label="Type" options={{ '': 'Any type', ...options }} />;
}

/** The field `typeId`. */
export function TypeField(props: NativeSelectProps): ReactNode {
  const options = useTypes().map(({ id, name }) => ({ value: id, label: name }));
  if (options.length === 0) return null;
  return (
    <NativeSelect
      name="typeId"
      label="Type"
      description="It brings labels, ranges and default settings."
      data={[{ value: '', label: 'No type' }, ...options]}
      {...props}
    />
  );
}
