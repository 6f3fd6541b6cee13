import { ApiError } from '../../base/errors.ts';
import { isObject, type Json } from '../../base/json/json.ts';
import { getAt, parsePointer, removeAt } from '../../base/json/pointer.ts';
import { Budget } from '../../base/rql/budget.ts';
import { compileFilter, fieldsOf } from '../../base/rql/compile.ts';
import { type Filter, parseFilter } from '../../base/rql/parse.ts';
import type { Headers } from '../entities/command.ts';
import { invalidHeader, jsonHeader } from '../entities/headers.ts';
import type { Scope } from '../policies/scope.ts';
import { withHiddenFields } from './document.ts';
import type { LiveThing } from './record.ts';

const PATCH_CONDITIONS = 'merge-thing-patch-conditions';

function failed(message: string): ApiError {
  return new ApiError(412, 'things:condition.failed', message);
}

/** Parses a condition, and refuses one that would tell its author about fields that they may not read. */
function parseCondition(text: string, readable: Scope): Filter {
  let filter: Filter;
  try {
    filter = parseFilter(text);
  } catch (error) {
    throw error instanceof ApiError ? new ApiError(400, 'things:condition.invalid', error.message) : error;
  }
  for (const path of fieldsOf(filter)) {
    const mirrored = path[0] === '_metadata' ? path.slice(1) : path;
    if (!readable.at(path).all || !readable.at(mirrored).all)
      throw failed('The condition names a field that you may not read.');
  }
  return filter;
}

/** The `condition` header's filter, if there is one. */
export function conditionOf({ condition }: Headers, readable: Scope): Filter | undefined {
  return condition === undefined ? undefined : parseCondition(condition, readable);
}

export function checkCondition(condition: Filter | undefined, record: LiveThing): void {
  if (condition === undefined || compileFilter(condition, 'condition')(withHiddenFields(record))) return;
  throw failed('The condition does not hold for the thing as it is now.');
}

/** Drops each part of a patch whose own condition does not hold. */
export function applyPatchConditions(
  headers: Headers,
  patch: Json,
  record: LiveThing,
  readable: Scope,
): Json {
  const conditions = jsonHeader(headers, PATCH_CONDITIONS);
  if (conditions === undefined) return patch;
  if (!isObject(conditions)) throw invalidHeader(PATCH_CONDITIONS, 'an object of conditions by path');
  const document = withHiddenFields(record);
  const budget = new Budget();
  let kept = patch;
  for (const [pointer, text] of Object.entries(conditions)) {
    if (typeof text !== 'string') throw invalidHeader(PATCH_CONDITIONS, 'an object of conditions by path');
    const condition = parseCondition(text, readable);
    const path = parsePointer(pointer);
    if (!isObject(kept) || getAt(kept, path) === undefined) continue;
    if (!compileFilter(condition, 'condition')(document, budget)) kept = removeAt(kept, path);
  }
  return kept;
}
