import { requestOnce, urlOf } from '../../lib/api.ts';
import { fetchRevision, isOutdated } from '../../lib/document.ts';
import { jsonProblem } from '../../lib/json-text.ts';
import {
  type Conflict,
  conditionFor,
  conflictsOf,
  parseTree,
  patchBetween,
  shapeProblem,
  textOf,
} from './edits.ts';

const THING = '/api/2/things/{thingId}';
const ATTEMPTS = 3;

/** The twin as it was when the edit began, and as the user has it now. */
export interface Edit {
  base: string;
  edited: string;
}

/** Saves what the edit changes. If it would overwrite a value that was not `shown`, it returns the conflicts. */
export async function saveEdit(
  thingId: string,
  { base, edited }: Edit,
  shown: Conflict[],
): Promise<Conflict[]> {
  const problem = jsonProblem(edited) ?? shapeProblem(parseTree(edited));
  if (problem) throw new Error(problem);
  const [before, yours, path] = [parseTree(base), parseTree(edited), { thingId }];
  const patch = patchBetween(before, yours);
  if (patch === undefined) return [];
  const wasShown = (found: Conflict): boolean =>
    shown.some((known) => known.path === found.path && known.theirs === found.theirs);
  for (let attempt = 1; ; attempt += 1) {
    const current = parseTree((await fetchRevision(urlOf('GET', THING, { path }))).text);
    const conflicts = conflictsOf(before, yours, current);
    if (!conflicts.every(wasShown)) return conflicts;
    const url = urlOf('PATCH', THING, { path, query: { condition: conditionFor(patch, current) } });
    const headers = { 'content-type': 'application/merge-patch+json', 'if-match': '*' };
    try {
      await requestOnce(url, { method: 'PATCH', body: textOf(patch), headers });
      return [];
    } catch (error) {
      if (!isOutdated(error) || attempt === ATTEMPTS) throw error;
    }
  }
}
