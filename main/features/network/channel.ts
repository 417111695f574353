import type { EventEmitter } from 'node:events';
import { z } from 'zod';
import type { MocksOfDevice } from '../../../shared/dashboard/network.ts';
import { checkUrl } from './http-syntax.ts';
import { Call } from '../../base/call.ts';
import { mappedStack } from '../../runtimes/mapped-stack.ts';
import type { Channel } from '../../server/dashboard/viewer.ts';
import type { Services } from './services.ts';

const BATCH_MS = 100;
const TIMEOUT_MS = 15_000;

/** Requests, mocks and the vault. No method here gives a secret's value. */
export const channel: Channel<Services> = (viewer, { apps, timeline, network, mocks, vault }) => {
  function announce(topic: 'mocks.changed' | 'vault.changed', source: Pick<EventEmitter, 'on' | 'off'>): void {
    let timer: NodeJS.Timeout | undefined;
    const onChange = () => {
      timer ??= setTimeout(() => {
        timer = undefined;
        viewer.push(topic, null);
      }, BATCH_MS);
    };
    source.on('changed', onChange);
    viewer.signal.addEventListener('abort', () => {
      clearTimeout(timer);
      source.off('changed', onChange);
    });
  }
  announce('mocks.changed', mocks);
  announce('mocks.changed', apps);
  announce('vault.changed', vault);

  viewer.handle('network.read', z.object({ ids: z.array(z.string()) }), ({ ids }) =>
    vault.redactData(ids.flatMap((id) => timeline.get('request', id) ?? [])),
  );
  viewer.handle('network.stack', z.object({ id: z.string() }), async ({ id }) => {
    using call = new Call(TIMEOUT_MS, viewer.signal);
    return vault.redactData(await mappedStack(network.get(id), apps.runtimes, call));
  });
  viewer.handle('mocks.list', z.undefined(), () => {
    const devices = new Map<string, MocksOfDevice>();
    for (const app of apps.list()) {
      const key = app.deviceId ?? app.id;
      devices.set(key, {
        ...mocks.of(app),
        deviceName: app.deviceName,
        apps: [...(devices.get(key)?.apps ?? []), app.id],
      });
    }
    return vault.redactData([...devices.values()]);
  });
  viewer.handle('vault.list', z.undefined(), () => ({ secrets: vault.list(), isRedacting: vault.enabled }));
  viewer.handle(
    'vault.add',
    z.object({ name: z.string(), value: z.string(), origin: z.string().optional() }),
    ({ name, value, origin }) => vault.add(name.trim(), value, origin?.trim() ? checkUrl(origin).origin : undefined),
  );
  viewer.handle('vault.addFromEnvironment', z.record(z.string(), z.string()), (env) => vault.addFromEnvironment(env));
  viewer.handle('vault.forget', z.object({ handle: z.string() }), ({ handle }) => vault.forget(handle));
};
