import type { Manifest } from './manifest.ts';
import { isWithin } from './match.ts';

/** Older ones than `runs` cannot be debugged, or have no New Architecture. */
const FRAMEWORKS = [
  { name: 'react-native', runs: '>=0.76.0-0', madeFor: '0.79 - 0.88' },
  { name: 'expo', runs: '>=52.0.0-0', madeFor: '53 - 57' },
];

function outside({ packages }: Manifest, range: 'runs' | 'madeFor') {
  return FRAMEWORKS.flatMap((framework) => {
    const version = packages[framework.name]?.version;
    return version && !isWithin(version, framework[range]) ? [{ ...framework, version }] : [];
  });
}

/** Why no app with these versions of React Native and Expo can run, if none can. */
export function frameworkProblem(manifest: Manifest): string | undefined {
  const [old] = outside(manifest, 'runs');
  return (
    old &&
    `${old.name} ${old.version} is too old for the virtual phone, which is made for ${old.madeFor}. Upgrade it, or use an emulator or a device.`
  );
}

export const frameworkWarnings = (manifest: Manifest): string[] =>
  outside(manifest, 'madeFor').map(
    ({ name, version, madeFor }) => `${name} ${version} is outside ${madeFor}, which the phone is made for.`,
  );
