import type { NativeModule } from '../../modules/host.ts';
import type { Run } from '../../run/run.ts';
import type { Library } from '../library.ts';

/** A library of which the phone has only what an app asks as it starts. Each answer is true of this phone. */
export const partial = (name: string, parts: Pick<Library, 'modules' | 'expoModules'>, versions = '*'): Library => ({
  package: name,
  versions,
  isPartial: true,
  ...parts,
});

/** Methods whose promise only acknowledges the call, though its type says more. They are recorded like any other. */
export const acknowledging = ({ js, missing }: Run, owner: string, answer: unknown, ...names: string[]): NativeModule =>
  Object.fromEntries(
    names.map((name) => [
      name,
      () => {
        missing.record(`${owner}.${name}()`, owner);
        return js.resolved(answer);
      },
    ]),
  );
