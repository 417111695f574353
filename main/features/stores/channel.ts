import { z } from 'zod';
import { readsOfApp } from '../../server/dashboard/app-reads.ts';
import type { Channel } from '../../server/dashboard/viewer.ts';
import type { Services } from './services.ts';

const MAX_STATE_CHARS = 1_000_000;

const ofApp = z.object({ app: z.string() });

export const channel: Channel<Services> = (viewer, services) => {
  const withApp = readsOfApp(viewer, services);
  viewer.handle(
    'inspect.stores',
    ofApp,
    withApp((app, _params, call) => app.need('stores').ask('listStores', [], call)),
  );

  viewer.handle(
    'inspect.store',
    ofApp.extend({ index: z.int() }),
    withApp(async (app, { index }, call) => {
      const selection = await app.need('stores').ask('readStore', [index, [], MAX_STATE_CHARS], call);
      return 'missingAt' in selection ? { data: undefined, isCut: false } : selection;
    }),
  );
};
