import { isWithin, roleAt } from '../../core/sites/record.ts';
import type { Reader } from '../../storage/contract/collection.ts';
import type { Viewing } from './access.ts';
import type { Plan } from './schemas.ts';

/** The picked site's own plan, or else the first of a site within it, or else the one for any site. */
export function planFor(
  reader: Reader,
  { principal, site }: Viewing,
  plans: readonly Plan[],
): Plan | undefined {
  const isInView = ({ siteId }: Plan): boolean =>
    siteId !== null &&
    roleAt(reader, principal, siteId) !== undefined &&
    (!site || isWithin(reader, siteId, site.id));
  return (
    plans.find(({ siteId }) => siteId === (site?.id ?? null)) ??
    plans.find(isInView) ??
    plans.find(({ siteId }) => siteId === null)
  );
}
