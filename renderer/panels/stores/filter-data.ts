/** The branches of JSON data in which a key or a value holds `wanted`, or undefined. Lists keep their indexes, as keys. */
export function filterData(data: unknown, wanted: string): unknown {
  if (typeof data !== 'object' || data === null) return String(data).toLowerCase().includes(wanted) ? data : undefined;
  const kept = Object.entries(data as Record<string, unknown>).flatMap(([key, value]) => {
    const match = key.toLowerCase().includes(wanted) ? value : filterData(value, wanted);
    return match === undefined ? [] : [[key, match] as const];
  });
  return kept.length ? Object.fromEntries(kept) : undefined;
}
