import { useSearchParams } from 'wouter';

/** A value that lives in the address, so that a view can be bookmarked and shared. */
export function useUrlState(name: string, fallback = ''): [string, (value: string) => void] {
  const [parameters, setParameters] = useSearchParams();
  function set(value: string): void {
    const next = new URLSearchParams(window.location.search);
    if (value === fallback) next.delete(name);
    else next.set(name, value);
    setParameters(next, { replace: true });
  }
  return [parameters.get(name) ?? fallback, set];
}
