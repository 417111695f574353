import type { HealthCheck } from '../../../shared/health.ts';
import { Call } from '../../base/call.ts';
import type { Config } from '../../base/config.ts';
import { electronBinary } from '../../base/electron-binary.ts';
import { isToolError } from '../../base/expected-errors.ts';
import { ignoring } from '../../base/faults.ts';
import { ToolError } from '../../base/errors.ts';
import { faultsFile, readFaults, type Fault } from '../../base/fault-log.ts';
import { isListening } from '../../base/ports.ts';
import { isTooOld, OLDEST_SUPPORTED } from '../../../shared/react-native.ts';
import type { Programs } from '../../base/programs.ts';
import { findEngine } from '../../base/running-engine.ts';
import { plural } from '../../base/text.ts';
import { Helpers, type HelperStatus } from '../../devices/helpers.ts';
import { findMismatches, type Mismatch } from '../../devices/ios/compatibility.ts';
import { findMetro } from '../../runtimes/react-native/metro-pages.ts';
import { HERMES_CRASH_VERSIONS, installedVersion, mayHaveHermesCrash } from '../../runtimes/react-native/versions.ts';

const OLDEST_NODE = '20.19.4';
const MAX_SHOWN_FAULTS = 10;
const SCAN_TIMEOUT_MS = 3000;
const VERSIONS_TIMEOUT_MS = 15_000;

const found = (name: string, detail: string | undefined, absent: Omit<HealthCheck, 'name' | 'status'>): HealthCheck =>
  detail ? { name, status: 'ok', detail } : { name, status: 'missing', ...absent };

function checkNode(): HealthCheck {
  const { node } = process.versions;
  if (node.localeCompare(OLDEST_NODE, 'en', { numeric: true }) >= 0)
    return { name: 'Node', status: 'ok', detail: node };
  return {
    name: 'Node',
    status: 'failed',
    detail: `${node} is too old`,
    disables: 'the virtual phone and the demo',
    fix: `Install Node ${OLDEST_NODE} or later.`,
  };
}

function checkHelper({ name, platform, path, enables, fix }: HelperStatus, mismatch?: Mismatch): HealthCheck {
  if (mismatch)
    return {
      name,
      status: 'warning',
      detail: mismatch.reason,
      disables: mismatch.dropsInput ? `touch and typing through ${name}` : undefined,
      fix: mismatch.hint,
    };
  if (!path && platform === 'ios' && process.platform !== 'darwin' && name !== 'pymobiledevice3')
    return { name, status: 'skipped', detail: 'needs macOS', disables: enables };
  return found(name, path, { detail: 'not found', disables: enables, fix });
}

async function checkHelpers(helpers: Helpers): Promise<HealthCheck[]> {
  using call = new Call(VERSIONS_TIMEOUT_MS);
  // A program that hangs gives no version, and the other checks are still worth having.
  const [statuses, mismatches] = await Promise.all([
    helpers.report(),
    findMismatches(helpers, call).catch(ignoring(isToolError)),
  ]);
  return statuses.map((status) =>
    checkHelper(
      status,
      mismatches?.find(({ helper }) => helper === status.name),
    ),
  );
}

const checkHermes = (versions: string[]): HealthCheck => ({
  name: 'Hermes',
  status: versions.some(mayHaveHermesCrash) ? 'warning' : 'ok',
  detail: `any debugger that connects can crash an app on ${HERMES_CRASH_VERSIONS} (facebook/hermes#2118). Appglass risks it only in the instant that it first connects`,
});

function checkReactNative(versions: string[]): HealthCheck {
  const served = versions.length ? `Metro serves ${versions.join(', ')}; ` : '';
  const detail = `${served}Appglass needs ${OLDEST_SUPPORTED} or later`;
  return versions.some(isTooOld)
    ? { name: 'React Native', status: 'warning', detail, disables: 'attaching to the older app', fix: 'Upgrade it.' }
    : { name: 'React Native', status: 'ok', detail };
}

async function checkMetro(ports: number[]): Promise<HealthCheck[]> {
  using call = new Call(SCAN_TIMEOUT_MS);
  const metros = (await Promise.all(ports.map((port) => findMetro(port, call.signal)))).filter(
    (metro) => metro !== undefined,
  );
  const versions = metros.flatMap(({ projectRoot }) => (projectRoot && installedVersion(projectRoot)) ?? []);
  const metro = found('Metro', metros.map(({ origin }) => origin).join(', '), {
    detail: `none answers on the ${ports.length} watched ports`,
    disables: 'React Native and Expo apps',
    fix: 'Run `npx expo start` or `npx react-native start`. For another port, set APPGLASS_METRO_PORTS.',
  });
  return [metro, checkReactNative(versions), checkHermes(versions)];
}

async function checkPort({ home, port }: Config): Promise<HealthCheck> {
  const engine = await findEngine(home).catch((error: unknown) =>
    error instanceof ToolError ? error : Promise.reject(error as Error),
  );
  if (engine instanceof ToolError)
    return { name: 'Port', status: 'failed', detail: engine.message, disables: 'the engine', fix: engine.hint };
  if (engine) return { name: 'Port', status: 'ok', detail: `the engine answers at ${engine.url}` };
  if (!port || !(await isListening(port)))
    return { name: 'Port', status: 'ok', detail: port ? `${port} is free` : 'a free one is picked at start' };
  return {
    name: 'Port',
    status: 'failed',
    detail: `${port} is taken by another program`,
    disables: 'the engine',
    fix: 'Free it, or set APPGLASS_PORT.',
  };
}

function checkFaults(home: string): HealthCheck {
  const faults = readFaults(home);
  if (!faults.length) return { name: 'Faults', status: 'ok', detail: 'none recorded' };
  const newest = faults.slice(-MAX_SHOWN_FAULTS).reverse();
  return {
    name: 'Faults',
    status: 'warning',
    detail: [
      `${plural(faults.length, 'unexpected error')} in Appglass, newest first:`,
      ...newest.map(describeFault),
    ].join('\n'),
    fix: `Send \`${faultsFile(home)}\` with a bug report; it is redacted. Delete it to clear this list.`,
  };
}

const describeFault = ({ lastAt, message, count, frames: [place] }: Fault) =>
  `${new Date(lastAt).toISOString()} ${message.replaceAll(/\s+/g, ' ')}${count > 1 ? ` (x${count})` : ''}${place ? ` at ${place}` : ''}`;

/** What this machine has and lacks. Only a `failed` check keeps Appglass itself from working. */
export async function checkHealth(
  config: Config,
  programs: Programs,
  metroPorts = config.metroPorts,
): Promise<HealthCheck[]> {
  const [helpers, flutter, metro, port] = await Promise.all([
    checkHelpers(new Helpers(programs, config.env)),
    programs.find('flutter'),
    checkMetro(metroPorts),
    checkPort(config),
  ]);
  return [
    checkNode(),
    found('Electron', electronBinary(config.home), {
      detail: 'not fetched',
      disables: 'the desktop window; the dashboard works in a browser',
      fix: 'Run `appglass` once, with a display and a connection.',
    }),
    ...helpers,
    found('flutter', flutter, {
      detail: 'not found',
      disables: 'starting Flutter apps; a running one still attaches by URL',
      fix: 'Install Flutter and put its bin folder on the PATH of your shell.',
    }),
    ...metro,
    port,
    checkFaults(config.home),
  ];
}
