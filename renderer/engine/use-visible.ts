import { useSyncExternalStore } from 'react';

function subscribe(onChange: () => void) {
  document.addEventListener('visibilitychange', onChange);
  return () => document.removeEventListener('visibilitychange', onChange);
}

/** False while the page is in a background tab or a hidden window. */
export const useVisible = (): boolean => useSyncExternalStore(subscribe, () => !document.hidden);
