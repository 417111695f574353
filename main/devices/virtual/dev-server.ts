import { unescape } from 'node:querystring';
import { setTimeout as pause } from 'node:timers/promises';
import type { Call } from '../../base/call.ts';
import { Child } from '../../base/child.ts';
import { ToolError } from '../../base/errors.ts';
import { ignoring } from '../../base/faults.ts';
import { localFolder, realFolder } from '../../base/folders.ts';
import { requestLocal } from '../../base/http.ts';
import { freePort, isListening, LOOPBACK } from '../../base/ports.ts';
import type { Project } from './project.ts';

type Launch = Pick<Project, 'kind' | 'cli' | 'folder'>;

const STATUS_TIMEOUT_MS = 5000;
const RETRY_MS = 100;

/** Node's HTTP parser adds the bytes that it could not read to its error. */
const isNotHttp = (error: unknown) => error instanceof Error && 'rawPacket' in error;

/** The folder that the dev server on a port serves: empty when it does not say, undefined when none answers. */
async function servedFolder(port: number): Promise<string | undefined> {
  const response = await requestLocal(`http://${LOOPBACK}:${port}/status`, {
    signal: AbortSignal.timeout(STATUS_TIMEOUT_MS),
    agent: false,
  }).catch(ignoring('ECONNREFUSED', 'ECONNRESET', 'EPIPE', 'ABORT_ERR', isNotHttp));
  if (!response?.body.includes('packager-status:running')) return undefined;
  // A % in a folder's name arrives unescaped, on which decodeURI would throw.
  const root = unescape(String(response.headers['x-react-native-project-root'] ?? ''));
  return localFolder(root) ?? '';
}

/** How Node starts a project's dev server. A variable that is undefined is taken away. */
export function serverCommand({ kind, cli, folder }: Launch, port: number) {
  const start = [cli, 'start', '--port', String(port)];
  // Metro does not watch files under CI, and without RNDT_DEV and the Electron path it downloads a shell for React Native DevTools.
  const quiet = {
    CI: undefined,
    NODE_ENV: undefined,
    RNDT_DEV: '1',
    ELECTRON_OVERRIDE_DIST_PATH: folder,
    BROWSER: 'none',
  };
  if (kind === 'react-native') return { name: 'Metro', args: [...start, '--host', LOOPBACK], env: quiet };
  // Expo would ask its servers about the account and the packages.
  const offline = { EXPO_NO_TELEMETRY: '1', EXPO_NO_DEPENDENCY_VALIDATION: '1', EXPO_OFFLINE: '1' };
  // It listens on the first address of `localhost`. The order is an argument, because the desktop app ignores NODE_OPTIONS.
  return {
    name: 'Expo',
    args: ['--dns-result-order=ipv4first', ...start, '--localhost'],
    env: { ...quiet, ...offline },
  };
}

/** Resolves once a server that was started on `port` answers there. `failure` gives an error once it has stopped. */
export async function untilServing(
  { folder }: Launch,
  port: number,
  failure: () => ToolError | undefined,
  call: Call,
): Promise<void> {
  for (;;) {
    const stopped = failure();
    const served = await call.race(servedFolder(port));
    if (served && served !== realFolder(folder))
      throw new ToolError('port_taken', `The dev server of ${served} has taken port ${port}.`, { hint: 'Try again.' });
    if (served !== undefined) return;
    if (stopped) throw stopped;
    await call.race(pause(RETRY_MS));
  }
}

/** Starts a project's dev server, and resolves once it answers. `env` goes over this process's variables. */
export function startDevServer(project: Launch, port: number, env: NodeJS.ProcessEnv, call: Call): Promise<Child> {
  const { name, args, env: own } = serverCommand(project, port);
  const child = new Child(name, project.kind === 'expo' ? args : [...args, '--no-interactive'], {
    cwd: project.folder,
    env: { ...own, ...env },
  });
  return child.start(async () => {
    // It ends just before the call does, so that the failure has the server's own words.
    using wait = call.step(call.remainingMs - RETRY_MS, () => child.failure('did not get ready in time'));
    await untilServing(project, port, () => (child.isRunning ? undefined : child.failure('stopped')), wait);
  });
}

/** The first of `ports` on which the project's own dev server answers. */
export async function findDevServer({ folder }: Launch, ports: number[], call: Call): Promise<number | undefined> {
  return ports[(await call.race(Promise.all(ports.map((port) => servedFolder(port))))).indexOf(folder)];
}

/** Runs `start` with the first of `ports` that is free. It gets any port if none is, or if another project wins that one. */
export async function startOnFreePort<Started>(
  ports: number[],
  start: (port: number) => Promise<Started>,
  isPromised = (_port: number) => false,
): Promise<Started> {
  const taken = await Promise.all(ports.map((port) => isListening(port)));
  const free = ports.find((port, at) => !taken[at] && !isPromised(port));
  const started = free === undefined ? undefined : await start(free).catch(ignoring('port_taken'));
  return started ?? start(await freePort());
}

/** The project's dev server on one of `ports`, or else a new one, whose output becomes this process's own. */
export async function findOrStartDevServer(
  project: Project,
  ports: number[],
  env: NodeJS.ProcessEnv,
  call: Call,
): Promise<{ port: number; child?: Child }> {
  const found = await findDevServer(project, ports, call);
  if (found) return { port: found };
  const { CI: _ci, NODE_ENV: _mode, ...inherited } = env;
  return startOnFreePort(ports, async (port) => {
    const child = await startDevServer(project, port, inherited, call);
    for (const stream of [child.process.stdout, child.process.stderr]) stream?.pipe(process.stderr, { end: false });
    return { port, child };
  });
}
