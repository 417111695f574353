import { z } from 'zod';
import { readsOfApp } from '../../server/dashboard/app-reads.ts';
import type { Channel } from '../../server/dashboard/viewer.ts';
import type { Services } from './services.ts';

const ofApp = z.object({ app: z.string() });

export const channel: Channel<Services> = (viewer, services) => {
  const withApp = readsOfApp(viewer, services);
  viewer.handle(
    'inspect.freshness',
    ofApp,
    withApp(
      async (app, _params, call) =>
        (await services.builds.of(app.runtime)?.freshness(call, 0)) ?? { files: [], notes: [] },
    ),
  );
};
