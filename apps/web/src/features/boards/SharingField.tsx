import { NativeSelect, type NativeSelectProps } from '@mantine/core';
import type { ReactNode } from 'react';
import { useMe } from '../../lib/session.ts';
import { type PlacedSite, useSites } from '../../lib/sites.ts';
import type { Content } from './merge.ts';

export type Audience = Pick<Content, 'sharing' | 'siteId'>;

export const audienceText = ({ sharing, siteId }: Audience): string =>
  siteId === null ? sharing : `site:${siteId}`;

export function audienceFrom(text: string): Audience {
  if (text.startsWith('site:')) return { sharing: 'site', siteId: text.slice('site:'.length) };
  return { sharing: text === 'everyone' ? text : 'nobody', siteId: null };
}

export function describeAudience({ sharing, siteId }: Audience, sites: PlacedSite[]): string {
  if (sharing !== 'site') return sharing === 'everyone' ? 'Everyone' : 'Private';
  const site = sites.find(({ id }) => id === siteId);
  return site ? `People at ${site.name}` : `People at the site ${siteId}`;
}

/** The field `sharing`, with the choices that the user has. Its value is an `audienceText`. */
export function SharingField(props: NativeSelectProps & { value?: string }): ReactNode {
  const { role, wholeFleet } = useMe();
  const sites = useSites();
  const values = new Set([
    'nobody',
    ...(role === 'admin' || wholeFleet ? ['everyone'] : []),
    ...sites.flatMap(({ id, mayPlace }) => (mayPlace ? `site:${id}` : [])),
    ...(props.value ? [props.value] : []),
  ]);
  const data = [...values].map((value) => ({ value, label: describeAudience(audienceFrom(value), sites) }));
  return <NativeSelect name="sharing" label="Who sees it" data={data} {...props} />;
}
