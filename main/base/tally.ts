/** How often each key occurs, in order of first appearance. */
export function tally<Key>(keys: Iterable<Key>): [key: Key, count: number][] {
  const counts = new Map<Key, number>();
  for (const key of keys) counts.set(key, (counts.get(key) ?? 0) + 1);
  return [...counts];
}

export const mostFirst = <Key>(counts: [Key, number][]): [Key, number][] => counts.toSorted((a, b) => b[1] - a[1]);
