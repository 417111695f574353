import type { Library } from './library.ts';
import { safeArea } from './safe-area.ts';
import { screens } from './screens.ts';

export const LIBRARIES: readonly Library[] = [safeArea, screens];
