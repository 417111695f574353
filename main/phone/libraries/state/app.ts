import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { asyncMethods, oldStyleConstants } from '../../modules/host.ts';
import type { Run } from '../../run/run.ts';
import type { Library } from '../library.ts';

const ANDROID_ID_LENGTH = 16;

/** Empty if the project has no such file. */
export function projectFile({ plan: { project } }: Run, name: string): string {
  const file = project && path.resolve(project, name);
  return file && existsSync(file) ? new TextDecoder().decode(readFileSync(file)) : '';
}

const gradleOf = (run: Run) =>
  projectFile(run, 'android/app/build.gradle') || projectFile(run, 'android/app/build.gradle.kts');

/** What a debug build would say of itself: from the Gradle project, or else from Expo's config and prebuild's defaults. */
export function appFacts(run: Run) {
  const gradle = gradleOf(run);
  const config = run.plan.manifest?.extra.expoClient;
  const label = /<string name="app_name"[^>]*>([^<]*)/.exec(
    projectFile(run, 'android/app/src/main/res/values/strings.xml'),
  );
  const version = /^\s*versionName[\s=]+["']([^"'$]+)["']/m.exec(gradle)?.[1];
  const build = /^\s*versionCode[\s=]+(\d+)\s*$/m.exec(gradle)?.[1];
  return {
    id: run.plan.packageName,
    name: label?.[1] ?? config?.name ?? null,
    version: version ?? (config ? (config.android?.version ?? config.version ?? '1.0.0') : null),
    build: build ?? (config ? String(config.android?.versionCode ?? 1) : null),
    androidId: run.plan.deviceId.slice(0, ANDROID_ID_LENGTH),
  };
}

/** The app counts as installed when it first asks, and again after its data is cleared. */
export function installTime({ storage }: Run): number {
  const store = storage.store('installation');
  if (!store.has('time')) store.set('time', String(Date.now())).save();
  return Number(store.get('time'));
}

export const expoApplication: Library = {
  package: 'expo-application',
  versions: '>=6',
  expoModules(run) {
    const { id, name, version, build, androidId } = appFacts(run);
    const installed = () => installTime(run);
    return {
      ExpoApplication: {
        applicationId: id,
        applicationName: name,
        nativeApplicationVersion: version,
        nativeBuildVersion: build,
        androidId,
        ...asyncMethods(run.js, { getInstallationTimeAsync: installed, getLastUpdateTimeAsync: installed }),
      },
    };
  },
};

/** The variables that react-native-config's Gradle script would compile into a debug build. */
function buildVariables(run: Run): object {
  const forDebug = /envConfigFiles\s*=\s*\[[^\]]*?\bdebug\s*:\s*["']([^"']+)/.exec(gradleOf(run))?.[1];
  const lines = projectFile(run, process.env.ENVFILE ?? forDebug ?? '.env').split(/\r?\n/);
  const pairs = lines.flatMap((line) => {
    const [, key, value = ''] = /^\s*(?:export\s+)?([\w.-]+)\s*=(.*)$/.exec(line) ?? [];
    return key ? [[key, value.trim().replace(/^['"]|['"]$/g, '')] as const] : [];
  });
  const { id, version, build } = appFacts(run);
  const own = {
    DEBUG: true,
    BUILD_TYPE: 'debug',
    APPLICATION_ID: id,
    VERSION_NAME: version,
    VERSION_CODE: build && Number(build),
  };
  return { ...own, ...Object.fromEntries(pairs) };
}

export const reactNativeConfig: Library = {
  package: 'react-native-config',
  versions: '>=1.5',
  modules(run) {
    const config = buildVariables(run);
    // Before 1.6 the module's constants are the variables.
    return { RNCConfigModule: { ...oldStyleConstants(run.js, config), getConfig: () => run.js.copy({ config }) } };
  },
};
