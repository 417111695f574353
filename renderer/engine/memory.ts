import { useState } from 'react';

const PREFIX = 'appglass.1.';

export function recall<T>(storage: Storage, key: string): T | undefined {
  try {
    return (JSON.parse(storage.getItem(PREFIX + key) ?? 'null') as T | null) ?? undefined;
  } catch {
    // Only a preference is lost.
    return undefined;
  }
}

export const remember = (storage: Storage, key: string, value: unknown): void =>
  storage.setItem(PREFIX + key, JSON.stringify(value));

/** State, such as a filter, that outlasts a change of panel and a reload of the page. */
export function useKept<T>(key: string, initial: T, storage = sessionStorage): [T, (value: T) => void] {
  const [value, setValue] = useState(() => recall<T>(storage, key) ?? initial);
  return [
    value,
    (next) => {
      remember(storage, key, next);
      setValue(next);
    },
  ];
}
