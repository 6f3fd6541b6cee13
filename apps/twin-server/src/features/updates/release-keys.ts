import { releaseKeyId } from '@twinseal/envelope';
import { ApiError } from '../../base/errors.ts';
import { record as audit } from '../../core/audit/audit.ts';
import { hasRole, type Principal } from '../../core/identity/principal.ts';
import type { Store } from '../../storage/contract/collection.ts';
import { MAX_KEY_STEPS } from './limits.ts';
import { halt } from './progress.ts';
import { devicesByKey, firmwareRecords, keySteps, releaseRecords, rolloutRecords } from './record.ts';
import { invalid, keyIdOf, verified } from './releases.ts';
import type { ReleaseKeyView, Signed } from './schemas.ts';

/** Every key that has signed a release or has a part in a step. */
export function listReleaseKeys(data: Store, principal: Principal): Promise<ReleaseKeyView[]> {
  const steps = data.all(keySteps);
  const inSteps = [...steps].flatMap(([keyId, { nextKeyId }]) => [keyId, nextKeyId]);
  const keyIds = new Set([...inSteps, ...[...data.all(releaseRecords).values()].map(keyIdOf)]);
  const count = (keyId: string): Promise<number> =>
    data.count(firmwareRecords, { index: devicesByKey, equals: keyId });
  return Promise.all(
    [...keyIds].map(async (keyId) => ({
      keyId,
      replacedBy: steps.get(keyId)?.nextKeyId ?? null,
      ...(hasRole(principal, 'admin') && { devices: await count(keyId) }),
    })),
  );
}

/** Stores a signed step. From then on, every device that reports the old key is sent it. */
export async function replaceReleaseKey(
  data: Store,
  principal: Principal,
  step: Signed,
): Promise<ReleaseKeyView> {
  const statement = verified(step);
  if (statement.kind !== 'key-step') throw invalid('What was signed is not a key step.');
  const [keyId, nextKeyId] = [keyIdOf(step), releaseKeyId(statement.nextKey)];
  if (keyId === nextKeyId) throw invalid('The new release key is the old one.');
  await data.transact((transaction) => {
    const known = transaction.get(keySteps, keyId);
    if (known?.nextKeyId === nextKeyId) return;
    if (known) throw conflict(`The key ${keyId} has already been replaced, by ${known.nextKeyId}.`);
    // A way back to an old key would let the first step be played again.
    if (transaction.get(keySteps, nextKeyId))
      throw conflict(`The key ${nextKeyId} was replaced earlier, and cannot return.`);
    if (data.all(keySteps).size >= MAX_KEY_STEPS)
      throw conflict(`At most ${MAX_KEY_STEPS} keys can be replaced.`);
    transaction.write(keySteps, keyId, { signed: step.signed, nextKeyId });
    audit(transaction, {
      actor: principal.subject,
      action: 'firmware.replace-key',
      target: keyId,
      detail: { nextKeyId },
    });

    const outdated = [...data.all(releaseRecords).values()].filter((release) => keyIdOf(release) === keyId);
    for (const id of data.all(rolloutRecords).keys()) {
      const rollout = transaction.get(rolloutRecords, id);
      if (rollout?.state === 'running' && outdated.some(({ version }) => version === rollout.version))
        halt(transaction, rollout, 'Its release key was replaced. Publish the image again with the new key.');
    }
  });
  return { keyId, replacedBy: nextKeyId };
}

function conflict(message: string): ApiError {
  return new ApiError(409, 'firmware:key.conflict', message);
}
