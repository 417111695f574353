import { MCP_PATH } from '../shared/endpoint.ts';
import type { EngineFile } from '../shared/engine-file.ts';
import { installedBuild } from './base/build.ts';
import type { Config } from './base/config.ts';
import { loadTokens, removeEngineFile, writeEngineFile, type Tokens } from './base/home.ts';
import { Lifetime } from './base/lifetime.ts';
import { VERSION } from './base/package.ts';
import { claimHome } from './base/running-engine.ts';
import { Registry } from './calls/registry.ts';
import { buildsFeature } from './features/builds/index.ts';
import { componentsFeature } from './features/components/index.ts';
import { connectFeature } from './features/connect/index.ts';
import { debuggerFeature } from './features/debugger/index.ts';
import type { Feature } from './features/feature.ts';
import { flowsFeature } from './features/flows/index.ts';
import { helpFeature } from './features/help/index.ts';
import { TOOLS } from './features/index.ts';
import { liveFeature } from './features/live/index.ts';
import { logsFeature } from './features/logs/index.ts';
import { networkFeature } from './features/network/index.ts';
import { screenFeature } from './features/screen/index.ts';
import { storesFeature } from './features/stores/index.ts';
import { terminalsFeature } from './features/terminals/index.ts';
import { createLayers, type Layers } from './features/layers.ts';
import { coreChannel } from './server/dashboard/core.ts';
import type { Viewer } from './server/dashboard/viewer.ts';
import { startServer } from './server/server.ts';

export interface Engine extends AsyncDisposable {
  info: EngineFile;
  services: Layers;
  /** The services of the features that a host or a test reaches into. */
  features: ReturnType<typeof createFeatures>['features'];
}

/** In the order of their dependencies, which is also the order of their lines in a receipt. */
function createFeatures(layers: Layers, lifetime: Lifetime) {
  const { config, programs, vault, timeline, devices, runtimes, metros, apps, ocr, control, registry, pipeline } =
    layers;
  const channels = [(viewer: Viewer) => coreChannel(viewer, layers)];
  function add<Needs, Services extends object>(feature: Feature<Needs, Services>, needs: NoInfer<Needs>): Services {
    const services = feature.create(needs, lifetime);
    pipeline.serve(feature.tools, services);
    channels.push((viewer) => feature.channel?.(viewer, services));
    return services;
  }

  const help = add(helpFeature, { config, programs, vault, timeline, metros, apps, registry });
  add(screenFeature, { vault, timeline, runtimes, apps, ocr });
  const { builds } = add(buildsFeature, { vault, timeline, metros, apps, ocr });
  add(storesFeature, { vault, apps });
  const { crashes } = add(logsFeature, { vault, timeline, runtimes, apps, builds });
  const { mocks, network } = add(networkFeature, { config, vault, timeline, apps });
  add(componentsFeature, { config, vault, apps, builds });
  const terminals = add(terminalsFeature, {
    config,
    programs,
    vault,
    timeline,
    devices,
    runtimes,
    metros,
    apps,
    control,
    pipeline,
  });
  const connect = add(connectFeature, {
    config,
    programs,
    vault,
    timeline,
    devices,
    runtimes,
    metros,
    apps,
    builds,
    crashes,
    mocks,
    terminals: terminals.terminals,
  });
  const live = add(liveFeature, { config, vault, timeline, runtimes, apps, control, pipeline });
  const flows = add(flowsFeature, {
    config,
    vault,
    timeline,
    apps,
    registry,
    crashes,
    mocks,
    network,
    traces: live.traces,
  });
  add(debuggerFeature, { programs, vault, apps, builds });
  const features = { help, connect, terminals, live, flows };
  return { features, channels };
}

/** Builds and starts the whole engine. It keeps no global state, so several can share a process. */
export async function createEngine(config: Config): Promise<Engine> {
  using _claim = await claimHome(config.home);
  const tokens = loadTokens(config.home);
  const lifetime = new Lifetime();
  try {
    return await startEngine(config, tokens, lifetime);
  } catch (error) {
    await lifetime[Symbol.asyncDispose]();
    throw error;
  }
}

async function startEngine(config: Config, tokens: Tokens, lifetime: Lifetime): Promise<Engine> {
  const services = createLayers(config, new Registry(TOOLS), lifetime);
  services.vault.protect('appglass-agent-token', tokens.agent);
  services.vault.protect('appglass-viewer-token', tokens.viewer);
  const { features, channels } = createFeatures(services, lifetime);
  const server = await startServer(config.port, tokens, services.pipeline, channels);
  const info = {
    url: server.origin + MCP_PATH,
    token: tokens.agent,
    dashboardUrl: `${server.origin}/#${tokens.viewer}`,
    pid: process.pid,
    version: VERSION,
    build: installedBuild(),
  };
  writeEngineFile(config.home, info);
  lifetime.start();
  return {
    info,
    services,
    features,
    async [Symbol.asyncDispose]() {
      await using _port = server;
      await using _services = lifetime;
      server.stopServing();
      removeEngineFile(config.home);
    },
  };
}
