// Prints the Android package that an Expo project's config names. A config is the project's own code, and may do
// anything, so this runs as a process of its own, in the project's folder.
import { createRequire } from 'node:module';
import path from 'node:path';
import { messageOf } from '../../base/errors.ts';
import type { ConfigAnswer } from './expo-config.ts';

interface ExpoConfig {
  getConfig(
    folder: string,
    options: { skipSDKVersionRequirement: boolean },
  ): { exp: { android?: { package?: string } } };
}

interface ExpoEnv {
  load(folder: string, options: { silent: boolean }): unknown;
}

function read(folder: string): ConfigAnswer {
  try {
    const fromExpo = createRequire(createRequire(path.join(folder, 'package.json')).resolve('expo/package.json'));
    // As `expo start` does, so that the config sees the variables of the project's .env files.
    (createRequire(fromExpo.resolve('@expo/cli/package.json'))('@expo/env') as ExpoEnv).load(folder, { silent: true });
    const { exp } = (fromExpo('@expo/config') as ExpoConfig).getConfig(folder, { skipSDKVersionRequirement: true });
    return { packageName: exp.android?.package };
  } catch (error) {
    return { problem: messageOf(error) };
  }
}

// The config may have printed lines of its own, and may have left a timer running.
process.stdout.write(`\n${JSON.stringify(read(process.cwd()))}`, () => process.exit());
