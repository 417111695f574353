import type { StoreSummary } from '../probe/stores.ts';

export type StoreMethods = {
  'inspect.stores'(params: { app: string }): StoreSummary[];
  'inspect.store'(params: { app: string; index: number }): { data: unknown; isCut: boolean };
};
