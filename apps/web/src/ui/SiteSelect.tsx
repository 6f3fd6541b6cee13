import { NativeSelect, type NativeSelectProps } from '@mantine/core';
import type { ReactNode } from 'react';
import { useSites } from '../lib/sites.ts';
import { useUrlState } from '../lib/url-state.ts';

/** Narrows a page to one site and those below it. */
export function SiteFilter(props: NativeSelectProps): ReactNode {
  const [chosen, choose] = useUrlState('site');
  const options = useSites().map(({ id, path }) => ({ value: id, label: path }));
  // A site that is gone or hidden still narrows the page, so it must show.
  if (chosen && !options.some(({ value }) => value === chosen))
    options.push({ value: chosen, label: chosen });
  if (options.length === 0) return null;
  return (
    <NativeSelect
      aria-label="Site"
      maw="16rem"
      data={[{ value: '', label: 'All sites' }, ...options]}
      value={chosen}
      onChange={({ target }) => choose(target.value)}
      {...props}
    />
  );
}

/** The field `siteId`, with the sites where the user may put devices. */
export function SiteField(props: NativeSelectProps): ReactNode {
  const options = useSites().flatMap(({ id, path, mayPlace }) =>
    mayPlace ? { value: id, label: path } : [],
  );
  if (options.length === 0) return null;
  return (
    <NativeSelect
      name="siteId"
      label="Site"
      description="Its members get access at once."
      data={[{ value: '', label: 'No site' }, ...options]}
      {...props}
    />
  );
}
