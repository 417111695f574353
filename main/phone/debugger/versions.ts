export interface Version {
  major: number;
  minor: number;
  patch: number;
}

/** How the inspector and the default Hermes of one React Native version behave. */
export interface Traits {
  hasManyDebuggers: boolean;
  hasStartScripts: boolean;
  /** The wait between tries to reach Metro doubles. Before, it stays the same. */
  backsOff: boolean;
  /** An interrupt that lands in the built-in Promise code ends the process (facebook/hermes#2118). */
  crashesOnInterrupts: boolean;
  /** A session that leaves takes every session's breakpoints with it. */
  sharesBreakpoints: boolean;
  /** Each evaluation's compiler data stays until the next collection. */
  keepsEvaluations: boolean;
}

const FIRST_WITH_HERMES_V1 = 84;
/** The last that is known to use the 250829098 line of Hermes V1. */
const LAST_WITH_FIRST_V1_LINE = 86;

export function traitsOf({ minor }: Version): Traits {
  const isFirstV1Line = minor >= FIRST_WITH_HERMES_V1 && minor <= LAST_WITH_FIRST_V1_LINE;
  return {
    hasManyDebuggers: minor >= 85,
    hasStartScripts: minor >= 87,
    backsOff: minor >= 86,
    crashesOnInterrupts: isFirstV1Line,
    sharesBreakpoints: isFirstV1Line,
    keepsEvaluations: minor >= FIRST_WITH_HERMES_V1,
  };
}

export const formatVersion = ({ major, minor, patch }: Version): string => `${major}.${minor}.${patch}`;

/** Hermes has had versions of its own since React Native 0.83. One release stands for each line. */
function hermesRelease(version: Version): string {
  if (version.minor > LAST_WITH_FIRST_V1_LINE) return '260318099.0.2';
  if (version.minor >= FIRST_WITH_HERMES_V1) return '250829098.0.17';
  return version.minor === 83 ? '0.14.0' : `for RN ${formatVersion(version)}`;
}

/** What `HermesInternal.getRuntimeProperties()` gives in a debug build, and one key that says what really runs. */
export function runtimeProperties(version: Version): object {
  const ofLine =
    version.minor > LAST_WITH_FIRST_V1_LINE
      ? { 'Bytecode Version': 99, 'Static Hermes': true, 'JIT Enabled': false }
      : version.minor >= FIRST_WITH_HERMES_V1
        ? { 'Bytecode Version': 98, 'Static Hermes': true }
        : { 'Snapshot VM': false, 'Bytecode Version': 96 };
  return {
    ...ofLine,
    'Builtins Frozen': false,
    'VM Experiments': 0,
    Build: 'Release',
    GC: 'hades (concurrent)',
    'OSS Release Version': hermesRelease(version),
    'Debugger Enabled': true,
    'CommonJS Modules': 'None',
    'Imitated By': `V8 ${process.versions.v8}`,
  };
}
