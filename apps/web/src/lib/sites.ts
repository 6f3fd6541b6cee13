import type { Site } from '@twinseal/server/api/sites';
import { useGet } from './query.ts';
import { useUrlState } from './url-state.ts';

export interface PlacedSite extends Site {
  /** The sites above it, outermost first. */
  above: Site[];
  /** Such as "Norway › Oslo". */
  path: string;
}

export function withPaths(sites: Site[]): PlacedSite[] {
  const placed = new Map<string | null, PlacedSite>();
  for (const site of sites) {
    const parent = placed.get(site.parentId);
    const above = parent ? [...parent.above, parent] : [];
    placed.set(site.id, { ...site, above, path: [...above, site].map(({ name }) => name).join(' › ') });
  }
  return [...placed.values()];
}

/** The sites that the user may see, each before those below it. Without any, no page speaks of sites. */
export function useSites(): PlacedSite[] {
  return withPaths(useGet('/api/fleet/sites').data?.items ?? []);
}

/** The site that the address narrows this page to. */
export function useChosenSite(): string | undefined {
  return useUrlState('site')[0] || undefined;
}

/** A link that keeps to the chosen site. */
export function useSiteHref(): (href: string) => string {
  const site = useChosenSite();
  return (href) => (site ? `${href}${href.includes('?') ? '&' : '?'}site=${encodeURIComponent(site)}` : href);
}
