import type { Inputs } from '../inputs.ts';
import type { Declarations } from '../manifest.ts';
import type { Results } from './results.ts';
import type { Source } from './source.ts';

/** What each reader is given. It adds what it finds to `declared`, and throws if it cannot read a file. */
export interface PackageSources {
  folder: string;
  inputs: Inputs;
  /** The Java and Kotlin files. */
  android: Source[];
  /** Those of the packages that it depends on, where its classes may have their parents. */
  inherited(): Source[];
  results: Results;
  declared: Declarations;
}
