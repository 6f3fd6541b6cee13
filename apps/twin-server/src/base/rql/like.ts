import type { Budget } from './budget.ts';
import { invalidFilter, type Operand } from './parse.ts';

export const MAX_PATTERN_LENGTH = 1_024;

/**
 * Matches `*` (any run) and `?` (any one character) in time linear in the text. The pieces between
 * the stars have fixed lengths, so taking the leftmost match of each is always right.
 */
export function compileLike(
  pattern: Operand,
  ignoreCase: boolean,
): (text: string, budget: Budget) => boolean {
  if (typeof pattern !== 'string') throw invalidFilter('The pattern of like and ilike must be a string.');
  if (pattern.length > MAX_PATTERN_LENGTH) {
    throw invalidFilter(`A pattern may be at most ${MAX_PATTERN_LENGTH} characters long.`);
  }
  const pieces = pattern.split(/\*+/);
  const finders = pieces.flatMap((piece, index) => {
    if (piece === '' && pieces.length > 1) return [];
    const source = piece.replace(/[\\^$.+()[\]{}|]/g, '\\$&').replaceAll('?', '.');
    const end = index === pieces.length - 1 ? '$' : '';
    return new RegExp(source + end, `su${index === 0 ? 'y' : 'g'}${ignoreCase ? 'i' : ''}`);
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
