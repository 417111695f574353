import type { LogBoxApi } from './logbox.ts';
import type { NavigationApi } from './navigation.ts';
import type { StateApi } from './state.ts';

export type InspectApi = StateApi & NavigationApi & LogBoxApi;
