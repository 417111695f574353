import { setFlagsFromString } from 'node:v8';
import { MCP_PATH } from '../shared/endpoint.ts';
import type { EngineFile } from '../shared/engine-file.ts';
import type { Config } from './base/config.ts';
import { loadTokens, removeEngineFile, writeEngineFile } from './base/home.ts';
import { VERSION } from './base/package.ts';
import { claimHome } from './base/running-engine.ts';
import { Pipeline } from './calls/pipeline.ts';
import { Registry } from './calls/registry.ts';
import { createServices, disposeServices, startServices, type Services } from './features/services.ts';
import { startServer } from './server/server.ts';
import { TOOLS } from './features/index.ts';

export interface Engine extends AsyncDisposable {
  info: EngineFile;
  services: Services;
  pipeline: Pipeline;
}

/**
 * With memory to spare, V8 lets garbage grow to three times the live heap, which an app left open all day then holds.
 * Much less than this, and every screenshot pays for a full collection.
 */
const COLLECT_SOONER = '--heap-growing-percent=150';

/** Builds and starts the whole engine. It keeps no global state, so several can share a process. */
export async function createEngine(config: Config): Promise<Engine> {
  using _claim = await claimHome(config.home);
  const tokens = loadTokens(config.home);
  const services = createServices(config);
  services.vault.protect('appglass-agent-token', tokens.agent);
  services.vault.protect('appglass-viewer-token', tokens.viewer);
  const pipeline = new Pipeline(new Registry(TOOLS), services);
  const server = await startServer(services, pipeline, tokens).catch(async (error: unknown) => {
    await disposeServices(services);
    throw error;
  });
  const info = {
    url: server.origin + MCP_PATH,
    token: tokens.agent,
    dashboardUrl: `${server.origin}/#${tokens.viewer}`,
    pid: process.pid,
    version: VERSION,
  };
  writeEngineFile(config.home, info);
  startServices(services);
  setFlagsFromString(COLLECT_SOONER);
  return {
    info,
    services,
    pipeline,
    async [Symbol.asyncDispose]() {
      removeEngineFile(config.home);
      await using _port = server;
      server.stopServing();
      await disposeServices(services);
    },
  };
}
