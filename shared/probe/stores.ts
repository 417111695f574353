import type { ActionEvent } from '../timeline/action.ts';

export type StoreKind = 'redux' | 'zustand' | 'tanstack-query' | 'apollo' | 'async-storage' | 'mmkv';

export interface StoreSummary {
  /** Its position among the stores. Redux stores come first. */
  index: number;
  kind: StoreKind;
  name: string;
  /** The file, provider or global that it was found in. */
  foundIn: string;
}

/** One step into a value: a key, or null for every item. */
export type PathStep = string | null;

/** Bounded JSON data, or the place where the path left the value and the keys that are there. */
export type Selection = { data: unknown; isCut: boolean } | { missingAt: number; keys: string[]; found: string };

export interface GlobalSummary {
  name: string;
  /** A store's kind, or else the shape of the value. */
  what: string;
}

export const ACTIONS_TOPIC = 'actions';
export type ActionsReport = ActionEvent[];

export type StateApi = {
  listStores(): StoreSummary[];
  readStore(index: number, path: PathStep[], maxChars: number): Promise<Selection>;
  /** Stops at the first action that throws. */
  dispatchActions(index: number, actions: object[]): { changed: string[]; thrown?: { at: number; message: string } };
  /** Removes the key when `value` is null. Resolves with whether reading it back gives what was written. */
  writeStorage(index: number, key: string, value: string | number | boolean | null): Promise<boolean>;
  listGlobals(): GlobalSummary[];
  readGlobal(path: PathStep[], maxChars: number): Selection;
};
