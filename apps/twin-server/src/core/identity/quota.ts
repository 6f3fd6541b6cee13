import { ApiError } from '../../base/errors.ts';
import { hasRole, type Principal } from './principal.ts';

export interface QuotaTerms {
  /** For all users together. One user gets a quarter of it, and the last quarter is kept for admins. */
  readonly limit: number;
  readonly code: string;
  readonly noun: string;
  readonly remedy: string;
}

/** Limits how many of something users may have. */
export class Quota {
  readonly #terms: QuotaTerms;
  /** By id, the owners of those that wait for their commit on this server. Requests that come together see these. */
  readonly #adding = new Map<string, string>();

  constructor(terms: QuotaTerms) {
    this.#terms = terms;
  }

  /** Calls `add` to store one more under `id`, unless there is no room beside those that are `stored`. */
  async admit<Result>(
    principal: Principal,
    id: string,
    stored: readonly (readonly [id: string, owner: string])[],
    add: () => Promise<Result>,
  ): Promise<Result> {
    const cause = this.#refusal(principal, [...new Map([...stored, ...this.#adding]).values()]);
    if (cause) throw new ApiError(409, this.#terms.code, cause, this.#terms.remedy);
    this.#adding.set(id, principal.name);
    try {
      return await add();
    } finally {
      this.#adding.delete(id);
    }
  }

  #refusal(principal: Principal, owners: readonly string[]): string | undefined {
    const { limit, noun } = this.#terms;
    const share = limit / 4;
    if (owners.length >= limit) return `There can be at most ${limit} ${noun}.`;
    if (hasRole(principal, 'admin')) return undefined;
    if (owners.filter((owner) => owner === principal.name).length >= share)
      return `You can have at most ${share} ${noun}.`;
    if (owners.length >= limit - share) return `Past ${limit - share} ${noun}, only an admin can add more.`;
    return undefined;
  }
}
