// What a screen needs that nobody tends.
import { useEffect } from 'react';
import { MINUTE } from '../../lib/format.ts';

const RELOADED_AT = 'wall-reloaded-at';
/** Also the least time between reloads, since servers may differ while they are upgraded one by one. */
const CHECK_MS = MINUTE;

/** Its name holds a hash of the whole build. */
function scriptOf(page: Document): string | null | undefined {
  return page.querySelector('script[type=module]')?.getAttribute('src');
}

async function reloadIfOutdated(): Promise<void> {
  const response = await fetch(location.pathname, { cache: 'no-store' });
  const served = scriptOf(new DOMParser().parseFromString(await response.text(), 'text/html'));
  if (!response.ok || !served?.startsWith('/assets/') || served === scriptOf(document)) return;
  if (Math.abs(Date.now() - Number(sessionStorage.getItem(RELOADED_AT))) < CHECK_MS) return;
  sessionStorage.setItem(RELOADED_AT, String(Date.now()));
  location.reload();
}

/** Reloads the page when the server has another build of it. It looks each time the stream comes back, too. */
export function useCurrentBuild(isLive: boolean): void {
  useEffect(() => {
    const check = (): Promise<void> => reloadIfOutdated().catch(() => undefined);
    if (isLive) void check();
    const timer = setInterval(check, CHECK_MS);
    return () => clearInterval(timer);
  }, [isLive]);
}

/** Browsers allow this only on HTTPS, and take it back whenever the page is hidden. */
export function useAwakeScreen(): void {
  useEffect(() => {
    const ask = (): void => void navigator.wakeLock?.request().catch(() => undefined);
    ask();
    document.addEventListener('visibilitychange', ask);
    return () => document.removeEventListener('visibilitychange', ask);
  }, []);
}
