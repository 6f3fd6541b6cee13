import type { Profile } from '../model.ts';

const MAX_PROFILES = 1024;

/** Hands out one object for equal profiles, since a fleet has many devices of few kinds. */
export class Profiles {
  readonly #known = new Map<string, Profile>();

  share(profile: Profile): Profile {
    const content = JSON.stringify(profile);
    const known = this.#known.get(content);
    if (known) return known;
    if (this.#known.size >= MAX_PROFILES) this.#known.clear();
    this.#known.set(content, profile);
    return profile;
  }
}
