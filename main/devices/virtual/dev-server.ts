import { existsSync, realpathSync } from 'node:fs';
import { unescape } from 'node:querystring';
import { setTimeout as pause } from 'node:timers/promises';
import type { Call } from '../../base/call.ts';
import { Child } from '../../base/child.ts';
import { ignoring } from '../../base/faults.ts';
import { requestLocal } from '../../base/http.ts';
import { freePort, isListening, LOOPBACK } from '../../base/ports.ts';
import type { Project } from './project.ts';

export interface DevServer {
  port: number;
  /** Set when we started it, and so must stop it. */
  child?: Child;
}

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
  return existsSync(root) ? realpathSync(root) : '';
}

function spawnServer({ kind, cli, folder }: Launch, port: number, env: NodeJS.ProcessEnv): Child {
  const start = [cli, 'start', '--port', String(port)];
  // Metro does not watch files under CI, and without RNDT_DEV and the Electron path it downloads a shell for React Native DevTools.
  const quiet = {
    CI: undefined,
    NODE_ENV: undefined,
    RNDT_DEV: '1',
    ELECTRON_OVERRIDE_DIST_PATH: folder,
    BROWSER: 'none',
  };
  if (kind === 'react-native')
    return new Child('Metro', [...start, '--host', LOOPBACK, '--no-interactive'], {
      cwd: folder,
      env: { ...quiet, ...env },
    });
  // Expo would ask its servers about the account and the packages.
  const offline = { EXPO_NO_TELEMETRY: '1', EXPO_NO_DEPENDENCY_VALIDATION: '1', EXPO_OFFLINE: '1' };
  // It listens on the first address of `localhost`. The order is an argument, because the desktop app ignores NODE_OPTIONS.
  return new Child('Expo', ['--dns-result-order=ipv4first', ...start, '--localhost'], {
    cwd: folder,
    env: { ...quiet, ...offline, ...env },
  });
}

/** Starts a project's dev server, and resolves once it answers. `env` goes over this process's variables. */
export function startDevServer(project: Launch, port: number, env: NodeJS.ProcessEnv, call: Call): Promise<Child> {
  const child = spawnServer(project, port, env);
  return child.start(async () => {
    // It ends just before the call does, so that the failure has the server's own words.
    using wait = call.step(call.remainingMs - RETRY_MS, () => child.failure('did not get ready in time'));
    while ((await wait.race(servedFolder(port))) === undefined) {
      if (!child.isRunning) throw child.failure('stopped');
      await wait.race(pause(RETRY_MS));
    }
  });
}

/** The project's dev server on one of `ports`; or else a new one, on the first of them that is free or on any port. */
export async function findOrStartDevServer(
  project: Project,
  ports: number[],
  env: NodeJS.ProcessEnv,
  call: Call,
): Promise<DevServer> {
  const folders = await call.race(Promise.all(ports.map((port) => servedFolder(port))));
  const found = ports[folders.indexOf(project.folder)];
  if (found) return { port: found };
  const taken = await Promise.all(ports.map((port) => isListening(port)));
  const port = ports[taken.indexOf(false)] ?? (await freePort());
  const { CI: _ci, NODE_ENV: _mode, ...inherited } = env;
  return { port, child: await startDevServer(project, port, inherited, call) };
}
