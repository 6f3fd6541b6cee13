export const DRILL_NAMESPACE = 'twinseal.drill';

/** Whether the thing is the throwaway device of a drill. Its events are kept as proof, and alarm nobody. */
export function isDrillThing(thingId: string | null): boolean {
  return thingId?.startsWith(`${DRILL_NAMESPACE}:`) === true;
}
