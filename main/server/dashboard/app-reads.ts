import type { App } from '../../apps/app.ts';
import type { Apps } from '../../apps/apps.ts';
import { Call } from '../../base/call.ts';
import type { Vault } from '../../vault/vault.ts';
import type { Viewer } from './viewer.ts';

const TIMEOUT_MS = 20_000;

/** Makes handlers that read one app. They go past the pipeline, so that looking around does not fill the timeline. */
export const readsOfApp =
  (viewer: Viewer, { apps, vault }: { apps: Apps; vault: Vault }) =>
  <Params extends { app: string }, Result>(read: (app: App, params: Params, call: Call) => Promise<Result>) =>
  async (params: Params): Promise<Result> => {
    using call = new Call(TIMEOUT_MS, viewer.signal);
    return vault.redactData(await read(apps.pick({ device: params.app }), params, call));
  };
