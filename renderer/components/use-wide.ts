import { useSyncExternalStore } from 'react';

const WIDE = matchMedia('(min-width: 1240px)');

function subscribe(onChange: () => void) {
  WIDE.addEventListener('change', onChange);
  return () => WIDE.removeEventListener('change', onChange);
}

/** Whether the window has room for three columns beside the sidebar. */
export const useWide = (): boolean => useSyncExternalStore(subscribe, () => WIDE.matches);
