import { ApiError } from '../../base/errors.ts';
import type { Json } from '../../base/json/json.ts';
import { sameJson } from '../../base/json/merge.ts';
import { getAt, type Path, splitPath } from '../../base/json/pointer.ts';
import { stringifyJson } from '../../base/json/text.ts';
import { clock } from '../../base/time/clock.ts';
import { record as audit } from '../../core/audit/audit.ts';
import type { Principal } from '../../core/identity/principal.ts';
import { Guard } from '../../core/twins/guard.ts';
import { findThing } from '../../core/twins/record.ts';
import { thingResource } from '../../core/twins/resources.ts';
import { changeThing } from '../../core/twins/write.ts';
import { ownValueAt } from '../../core/types/record.ts';
import type { Commands } from '../../link/commands/commands.ts';
import { messageResource } from '../../link/commands/record.ts';
import type { Transaction } from '../../storage/contract/collection.ts';
import type { Firing, Undoing, Watch } from './record.ts';
import type { Action, ActionOutcome } from './schemas.ts';

/** A rule that has acted this often for one thing within the window is taken to be in a loop. */
export const LOOP_RUNS = 10;
const LOOP_WINDOW_MS = 10 * 60_000;
const LOOP = `The rule acted ${LOOP_RUNS} times in ${LOOP_WINDOW_MS / 60_000} minutes, which looks like a loop.`;

export function desiredPath({ feature, property }: Extract<Action, { type: 'desired' }>): string[] {
  return ['features', feature, 'desiredProperties', ...splitPath(property)];
}

/** What its author must be allowed to write. */
export function resourceOf(action: Action): string {
  return action.type === 'command' ? messageResource(action) : `thing:/${desiredPath(action).join('/')}`;
}

/** Does what rules ask, in the transaction that fires or closes an alert, and so exactly once. */
export class ActionRunner {
  readonly #transaction: Transaction;
  readonly #commands: Commands;
  readonly #author: Principal | undefined;

  constructor(transaction: Transaction, commands: Commands, author: Principal | undefined) {
    this.#transaction = transaction;
    this.#commands = commands;
    this.#author = author;
  }

  act(firing: Firing, actions: readonly Action[], watch: Watch): Firing {
    const recent = (watch.acted ?? []).filter((at) => clock.since(at) < LOOP_WINDOW_MS);
    let refusal = firing.late ? 'The alert is late.' : undefined;
    if (recent.length >= LOOP_RUNS) refusal = LOOP;
    if (!refusal) watch.acted = [...recent, this.#transaction.now];
    const undo: Undoing[] = [];
    const outcomes = actions.map((action) => {
      const thingId = action.thingId ?? firing.thingId ?? '';
      if (action.type === 'command') {
        const { subject, feature, payload, timeoutMs } = action;
        return this.#attempt(firing, thingId, `send ${subject} to ${thingId}`, refusal, (author) => {
          this.#commands.queue(this.#transaction, author, thingId, { subject, feature, payload, timeoutMs });
          if (action.undo) undo.push({ thingId, command: action.undo });
        });
      }
      const path = desiredPath(action);
      return this.#attempt(
        firing,
        thingId,
        describeSetting(thingId, path, action.value),
        refusal,
        (author) => {
          const former = this.#setDesired(author, thingId, path, action.value);
          if (action.undo) undo.push({ thingId, path, set: action.value, former });
        },
      );
    });
    return { ...firing, actions: outcomes, undo };
  }

  undo(firing: Firing): Firing {
    const outcomes = (firing.undo ?? []).toReversed().map((undoing) => {
      const { thingId } = undoing;
      if ('command' in undoing) {
        return this.#attempt(
          firing,
          thingId,
          `send ${undoing.command.subject} to ${thingId}`,
          undefined,
          (author) => this.#commands.queue(this.#transaction, author, thingId, undoing.command),
        );
      }
      const { path, set, former } = undoing;
      const isAsLeft = sameJson(getAt(findThing(this.#transaction, thingId)?.thing, path), set);
      const refusal = isAsLeft ? undefined : 'Someone has changed it since.';
      return this.#attempt(firing, thingId, describeSetting(thingId, path), refusal, (author) =>
        this.#setDesired(author, thingId, path, former),
      );
    });
    return { ...firing, actions: [...(firing.actions ?? []), ...outcomes], undo: undefined };
  }

  #attempt(
    { ruleId, ruleName }: Firing,
    thingId: string,
    summary: string,
    refusal: string | undefined,
    work: (author: Principal) => unknown,
  ): ActionOutcome {
    let error = this.#author ? refusal : "The rule's author was removed.";
    try {
      if (this.#author && !error) work(this.#author);
    } catch (thrown) {
      if (!(thrown instanceof ApiError)) throw thrown;
      error = thrown.message;
    }
    audit(this.#transaction, {
      actor: this.#author?.subject ?? 'server',
      action: error === LOOP ? 'alert.loop-cut' : 'alert.action',
      thingId,
      target: ruleName,
      detail: { ruleId, summary, error },
    });
    return { at: this.#transaction.now, summary, error };
  }

  /** Returns the former value, or null if there was none. */
  #setDesired(actor: Principal, id: string, path: Path, value: Json): Json {
    const twin = new Guard(this.#transaction).require(actor, id, 'WRITE', `thing:/${path.join('/')}`);
    const command = { actor, method: 'PATCH', id, path, value, headers: {} } as const;
    changeThing(
      this.#transaction,
      { command, resource: thingResource(path, 'PATCH'), value, purges: new Map() },
      twin,
    );
    return ownValueAt(this.#transaction, twin.thing, path) ?? null;
  }
}

function describeSetting(thingId: string, path: Path, value?: Json): string {
  const name = path.toSpliced(2, 1).slice(1).join('/');
  return `set ${name} of ${thingId} ${value === undefined ? 'back' : `to ${stringifyJson(value)}`}`;
}
