import type { Call } from '../../base/call.ts';
import type { Lack } from '../device.ts';
import { HELPERS, type Helpers } from '../helpers.ts';
import { findMismatches } from './compatibility.ts';

/** Which program does what for a simulator. */
export interface InputHelpers {
  /** Reads the accessibility tree, and sends input unless `noInput` is set. */
  main?: 'axe' | 'idb';
  noInput?: Lack;
  /** Only recent versions of idb have these. */
  pinch: boolean;
  multiTap: boolean;
}

export const NO_HELPER: Lack = {
  reason: 'simctl cannot do it, and neither AXe nor idb was found',
  hint: `${HELPERS.axe.fix} Then call list_devices.`,
};

/** Prefers AXe, and passes over a program that would drop the input. */
export async function chooseInputHelpers(
  helpers: Helpers,
  installed: ('axe' | 'idb')[],
  call: Call,
): Promise<InputHelpers> {
  const [mismatches, idbHelp] = await Promise.all([
    findMismatches(helpers, call),
    installed.includes('idb') ? helpers.run('idb', ['ui', '--help'], call) : undefined,
  ]);
  const dropping = mismatches.filter(({ dropsInput }) => dropsInput);
  const working = installed.filter((name) => !dropping.some(({ helper }) => helper === name));
  const idbHas = (command: string) => working.includes('idb') && Boolean(idbHelp?.stdout.includes(command));
  const [first] = dropping;
  const lack = first ? { reason: first.reason, hint: `${first.hint} Then call list_devices.` } : NO_HELPER;
  return {
    main: working[0] ?? installed[0],
    noInput: working.length ? undefined : lack,
    pinch: idbHas('pinch'),
    multiTap: idbHas('multi-tap'),
  };
}
