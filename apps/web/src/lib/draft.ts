import { useEffect, useState } from 'react';
import { useMe } from './session.ts';

function askBeforeLeaving(event: BeforeUnloadEvent): void {
  event.preventDefault();
}

/**
 * An unsaved edit, which outlasts a change of tab or page and a reload. It is JSON, and stays in this
 * browser tab until it is set to undefined or its user logs out.
 */
export function useDraft<Draft>(name: string): [Draft | undefined, (draft: Draft | undefined) => void] {
  const key = `draft ${useMe().name} ${name}`;
  const read = (): { key: string; draft?: Draft } => ({
    key,
    draft: JSON.parse(sessionStorage.getItem(key) ?? 'null') ?? undefined,
  });
  const [kept, setKept] = useState(read);
  if (kept.key !== key) setKept(read());

  const isOpen = kept.draft !== undefined;
  useEffect(() => {
    if (!isOpen) return;
    addEventListener('beforeunload', askBeforeLeaving);
    return () => removeEventListener('beforeunload', askBeforeLeaving);
  }, [isOpen]);

  function set(draft: Draft | undefined): void {
    setKept({ key, draft });
    if (draft === undefined) sessionStorage.removeItem(key);
    else sessionStorage.setItem(key, JSON.stringify(draft));
  }
  return [kept.draft, set];
}
