import { ApiError } from '../../base/errors.ts';
import { checkKey } from '../../base/json/keys.ts';
import { type Path, splitPath } from '../../base/json/pointer.ts';

const MAX_SUBJECT_LENGTH = 1_024;
/** Anyone may send a claim: it is how a stranger asks a device for access. */
export const CLAIM = 'claim';

export interface Mailbox {
  readonly featureId?: string | undefined;
  readonly box: 'inbox' | 'outbox';
}

/** Reads a path such as `/features/lamp/inbox/messages/…`. */
export function mailboxOf(path: Path): Mailbox | undefined {
  const featureId = path[0] === 'features' ? path[1] : undefined;
  const [box, messages] = path.slice(featureId === undefined ? 0 : 2);
  return (box === 'inbox' || box === 'outbox') && messages === 'messages' ? { featureId, box } : undefined;
}

/** Where a message lies among a policy's `message:` resources. */
export function messagePath({ featureId, box }: Mailbox, subject: string): Path {
  if (featureId !== undefined) checkKey(featureId);
  return [
    ...(featureId === undefined ? [] : ['features', featureId]),
    box,
    'messages',
    ...splitPath(subject),
  ];
}

export function checkSubject(subject: string): string {
  if (splitPath(subject).length > 0 && subject.length <= MAX_SUBJECT_LENGTH && !/\p{Cc}/u.test(subject)) {
    return subject;
  }
  throw new ApiError(
    400,
    'messages:subject.invalid',
    `A subject has 1 to ${MAX_SUBJECT_LENGTH} characters, and no control character.`,
  );
}
