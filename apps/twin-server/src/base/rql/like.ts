import { foldCase, isAscii } from '../fold-case.ts';
import type { Budget } from './budget.ts';
import { invalidFilter, type Operand } from './parse.ts';

export const MAX_PATTERN_LENGTH = 1_024;

type Like = (text: string, budget: Budget) => boolean;

/** Matches `*` (any run) and `?` (any one character) in time linear in the text. */
export function compileLike(pattern: Operand, ignoreCase: boolean): Like {
  if (typeof pattern !== 'string') throw invalidFilter('The pattern of like and ilike must be a string.');
  if (pattern.length > MAX_PATTERN_LENGTH) {
    throw invalidFilter(`A pattern may be at most ${MAX_PATTERN_LENGTH} characters long.`);
  }
  if (!ignoreCase) return matcher(pattern, (literal) => literal, '');
  // Folding may make two characters of one, so `?` needs the text as it is too.
  const byLetter = matcher(pattern, (literal) => literal, 'i');
  let folded: Like | undefined;
  const isPlain = isAscii(pattern);
  return (text, budget) => {
    if (byLetter(text, budget)) return true;
    if (isPlain && isAscii(text)) return false;
    budget.spend(text.length);
    folded ??= matcher(pattern, foldCase, '');
    return folded(foldCase(text), budget);
  };
}

/** The pieces between the stars have fixed lengths, so taking the leftmost match of each is always right. */
function matcher(pattern: string, convert: (literal: string) => string, flags: string): Like {
  const escaped = (literal: string): string => convert(literal).replace(/[\\^$.+*?()[\]{}|]/g, '\\$&');
  const pieces = pattern.split(/\*+/);
  const finders = pieces.flatMap((piece, index) => {
    if (piece === '' && pieces.length > 1) return [];
    const source = piece.split('?').map(escaped).join('.');
    const end = index === pieces.length - 1 ? '$' : '';
    return new RegExp(source + end, `su${index === 0 ? 'y' : 'g'}${flags}`);
  });
  const stepsPerCharacter = (1 + Math.max(...pieces.map((piece) => piece.length))) / 16;

  return (text, budget) => {
    budget.spend(Math.ceil(text.length * stepsPerCharacter) + 4 * finders.length);
    let at = 0;
    for (const finder of finders) {
      finder.lastIndex = at;
      if (!finder.test(text)) return false;
      at = finder.lastIndex;
    }
    return true;
  };
}
