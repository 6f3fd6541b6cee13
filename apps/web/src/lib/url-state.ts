import { useSearchParams } from 'wouter';

type Changes = Record<string, string | number | undefined>;

/** Sets some parameters of the address and keeps the rest. Undefined removes one. */
export function useUrlChange(): (changes: Changes) => void {
  const [, setParameters] = useSearchParams();
  return (changes) => {
    const next = new URLSearchParams(window.location.search);
    for (const [name, value] of Object.entries(changes)) {
      if (value === undefined) next.delete(name);
      else next.set(name, String(value));
    }
    setParameters(next, { replace: true });
  };
}

/** A value that lives in the address, so that a view can be bookmarked and shared. */
export function useUrlState(name: string, fallback = ''): [string, (value: string) => void] {
  const [parameters] = useSearchParams();
  const change = useUrlChange();
  const set = (value: string): void => change({ [name]: value === fallback ? undefined : value });
  return [parameters.get(name) ?? fallback, set];
}
