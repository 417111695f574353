import { existsSync, realpathSync } from 'node:fs';
import { setTimeout as pause } from 'node:timers/promises';
import type { Call } from '../../base/call.ts';
import { Child } from '../../base/child.ts';
import { requestLocal } from '../../base/http.ts';
import { freePort, isListening, LOOPBACK } from '../../base/ports.ts';
import type { Project } from './project.ts';

export interface DevServer {
  port: number;
  /** Set when we started it, and so must stop it. */
  child?: Child;
}

const STATUS_TIMEOUT_MS = 5000;
const RETRY_MS = 100;

/** The folder that the dev server on a port serves. */
async function servedFolder(port: number): Promise<string | undefined> {
  const response = await requestLocal(`http://${LOOPBACK}:${port}/status`, {
    signal: AbortSignal.timeout(STATUS_TIMEOUT_MS),
    agent: false,
  }).catch(() => undefined);
  const root =
    response?.body.includes('packager-status:running') &&
    decodeURI(String(response.headers['x-react-native-project-root']));
  return root && existsSync(root) ? realpathSync(root) : undefined;
}

function spawnServer({ kind, cli, folder }: Project, port: number, env: NodeJS.ProcessEnv): Child {
  const args = kind === 'expo' ? ['--localhost'] : ['--host', LOOPBACK, '--no-interactive'];
  // Metro does not watch files under CI, and without RNDT_DEV and the Electron path it downloads a shell for React Native DevTools.
  const quiet = {
    CI: undefined,
    NODE_ENV: undefined,
    RNDT_DEV: '1',
    ELECTRON_OVERRIDE_DIST_PATH: folder,
    BROWSER: 'none',
  };
  // Expo listens on the first address of `localhost`, and otherwise asks its servers about the account and the packages.
  const expo = {
    EXPO_NO_TELEMETRY: '1',
    EXPO_NO_DEPENDENCY_VALIDATION: '1',
    EXPO_OFFLINE: '1',
    NODE_OPTIONS: `${env.NODE_OPTIONS ?? ''} --dns-result-order=ipv4first`,
  };
  return new Child(kind === 'expo' ? 'Expo' : 'Metro', [cli, 'start', '--port', String(port), ...args], {
    cwd: folder,
    env: { ...env, ...quiet, ...(kind === 'expo' && expo) },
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
  const child = spawnServer(project, port, env);
  try {
    while (!(await call.race(servedFolder(port)))) {
      // This throws with the server's own words once it has stopped.
      if (child.process.exitCode !== null) await child.prints(/(?!)/, call.remainingMs, call.signal);
      await call.race(pause(RETRY_MS));
    }
    return { port, child };
  } catch (error) {
    await child[Symbol.asyncDispose]();
    throw error;
  }
}
