import { perRecord } from '@toolgate/service';

const setOf = perRecord((list: readonly string[]) => new Set(list));

/** `includes`, in constant time for a list that may name thousands. */
export function listHas(list: readonly string[], item: string): boolean {
  return setOf(list).has(item);
}
