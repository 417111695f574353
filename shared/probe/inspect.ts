import type { BundleApi } from './builds.ts';
import type { ComponentApi } from './components.ts';
import type { FatalApi, LogBoxApi } from './logbox.ts';
import type { NavigationApi } from './navigation.ts';
import type { StateApi } from './stores.ts';

export type InspectApi = ComponentApi & BundleApi & StateApi & NavigationApi & LogBoxApi & FatalApi;
