// Which versions of AXe and idb work with which Xcode.
import type { Call } from '../../base/call.ts';
import type { HelperName, Helpers } from '../helpers.ts';

export interface Mismatch {
  helper: 'axe' | 'idb';
  /** It reports every touch and key as sent, and delivers none. */
  dropsInput: boolean;
  reason: string;
  hint: string;
}

/** This Xcode moved the simulator's input to another service. */
const NEW_INPUT_XCODE = 27;
const OLDEST_XCODE_FOR_NEW_AXE = 26;
const NEW_INPUT_AXE = '1.8';
/** idb's companion gives no version, only the day of its build. Version 1.5 came out in this month. */
const NEW_INPUT_COMPANION = Date.parse('2026-08-01');

function judgeAxe(version: string | undefined, xcode: number): Mismatch | undefined {
  if (!version) return undefined;
  const isNew = version.localeCompare(NEW_INPUT_AXE, 'en', { numeric: true }) >= 0;
  if (!isNew && xcode >= NEW_INPUT_XCODE)
    return {
      helper: 'axe',
      dropsInput: true,
      reason: `AXe ${version} delivers no input under Xcode ${xcode}`,
      hint: `Get AXe ${NEW_INPUT_AXE} or later: \`brew upgrade cameroncooke/axe/axe\`.`,
    };
  if (isNew && xcode < OLDEST_XCODE_FOR_NEW_AXE)
    return {
      helper: 'axe',
      dropsInput: false,
      reason: `AXe ${version} does not support Xcode ${xcode}`,
      hint: `Use Xcode ${OLDEST_XCODE_FOR_NEW_AXE} or later, or AXe 1.7.`,
    };
  return undefined;
}

function judgeIdb(built: string | undefined, xcode: number): Mismatch | undefined {
  if (!(built && Date.parse(built) < NEW_INPUT_COMPANION && xcode >= NEW_INPUT_XCODE)) return undefined;
  return {
    helper: 'idb',
    dropsInput: true,
    reason: `idb's companion of ${built} delivers no input under Xcode ${xcode}`,
    hint: 'Get idb 1.5.1 or later: `brew uninstall idb-companion`, then `brew install facebook/fb/idb`.',
  };
}

/** A version that cannot be read, as of a build from source, is taken to work. */
export async function findMismatches(helpers: Helpers, call: Call): Promise<Mismatch[]> {
  const ask = async (name: HelperName, args: string[], answer: RegExp) =>
    (await helpers.find(name)) ? answer.exec((await helpers.run(name, args, call)).stdout)?.[1] : undefined;
  const idb = await helpers.find('idb');
  const [axe, companion] = await Promise.all([
    ask('axe', ['--version'], /^v?(\d+\.\d+[\d.]*)/m),
    idb && ask('idb_companion', ['--version'], /"build_date" ?: ?"([^"]+)"/),
  ]);
  // On a Mac without Xcode, xcrun opens an install prompt.
  if (!axe && !companion) return [];
  const xcode = Number(await ask('xcrun', ['xcodebuild', '-version'], /^Xcode (\d+)/m));
  return [judgeAxe(axe, xcode), judgeIdb(companion, xcode)].filter((mismatch) => mismatch !== undefined);
}
