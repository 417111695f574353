import { z } from 'zod';
import type { ComponentNode } from '../../../shared/probe/components.ts';
import type { App } from '../../apps/app.ts';
import { openInEditor } from './editor.ts';
import { locateSources } from './sources.ts';
import { Space } from '../../apps/screen/space.ts';
import { Call } from '../../base/call.ts';
import type { Channel } from '../../server/dashboard/viewer.ts';

const TIMEOUT_MS = 20_000;
const MAX_NODES = 5000;
const MAX_STATE_CHARS = 1_000_000;

const ofApp = z.object({ app: z.string() });
const point = z.object({ x: z.number(), y: z.number() });

const inPixels = <Node extends ComponentNode>(node: Node, space: Space): Node => ({
  ...node,
  frame: node.frame && space.rectToPixels(node.frame),
});

/** The Inspector and State panels. They ask past the pipeline, so that looking around does not fill the timeline. */
export const inspectChannel: Channel = (viewer, { apps, builds, vault, config }) => {
  const withApp =
    <Params extends { app: string }, Result>(answer: (app: App, params: Params, call: Call) => Promise<Result>) =>
    async (params: Params) => {
      using call = new Call(TIMEOUT_MS, viewer.signal);
      return vault.redactData(await answer(apps.pick({ device: params.app }), params, call));
    };

  async function inspectable(app: App, call: Call) {
    const runtime = app.needJs();
    await builds.of(runtime)?.inspectable(call);
    return { runtime, space: await Space.of(app, call, (await runtime.ask('readScreen', [], call)).size) };
  }

  viewer.handle(
    'inspect.tree',
    ofApp.extend({ internals: z.boolean() }),
    withApp(async (app, { internals }, call) => {
      const { runtime, space } = await inspectable(app, call);
      const tree = await runtime.ask('componentTree', [{ internals, visibleOnly: false, maxNodes: MAX_NODES }], call);
      return { ...tree, nodes: tree.nodes.map((node) => inPixels(node, space)) };
    }),
  );

  viewer.handle(
    'inspect.component',
    ofApp.extend({ target: z.union([z.object({ id: z.number() }), z.object({ point })]) }),
    withApp(async (app, { target }, call) => {
      const { runtime, space } = await inspectable(app, call);
      const options = { props: true, style: 'all', hooks: 'simple' } as const;
      const answer = await runtime.ask(
        'inspectComponent',
        ['id' in target ? target : { point: space.toPoints(target.point) }, options],
        call,
      );
      if (!('found' in answer)) return undefined;
      const { found } = answer;
      const sources = (await locateSources(runtime, [found], call)).get(found) ?? {};
      return { ...inPixels(found, space), ref: found.key && apps.refs.of(app, found.key), sources };
    }),
  );

  viewer.handle(
    'inspect.stores',
    ofApp,
    withApp((app, _params, call) => app.needJs().ask('listStores', [], call)),
  );

  viewer.handle(
    'inspect.store',
    ofApp.extend({ index: z.int() }),
    withApp(async (app, { index }, call) => {
      const selection = await app.needJs().ask('readStore', [index, [], MAX_STATE_CHARS], call);
      return 'missingAt' in selection ? { data: undefined, isCut: false } : selection;
    }),
  );

  viewer.handle(
    'inspect.freshness',
    ofApp,
    withApp(
      async (app, _params, call) => (await builds.of(app.runtime)?.freshness(call, 0)) ?? { files: [], notes: [] },
    ),
  );

  viewer.handle(
    'editor.open',
    ofApp.extend({ file: z.string(), line: z.int().min(1).optional(), column: z.int().min(0).optional() }),
    withApp((app, place) => {
      const root = builds.of(app.runtime)?.runtime.symbolicator?.projectRoot;
      return openInEditor(root, place, config.env.LAUNCH_EDITOR);
    }),
  );
};
