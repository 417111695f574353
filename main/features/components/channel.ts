import { z } from 'zod';
import type { ComponentNode } from '../../../shared/probe/components.ts';
import type { App } from '../../apps/app.ts';
import { openInEditor } from './editor.ts';
import { locateSources } from '../../runtimes/js/component-sources.ts';
import { Space } from '../../apps/screen/space.ts';
import type { Call } from '../../base/call.ts';
import type { Channel } from '../../server/dashboard/viewer.ts';
import type { Services } from './services.ts';
import { readsOfApp } from '../../server/dashboard/app-reads.ts';

const MAX_NODES = 5000;

const ofApp = z.object({ app: z.string() });
const point = z.object({ x: z.number(), y: z.number() });

const inPixels = <Node extends ComponentNode>(node: Node, space: Space): Node => ({
  ...node,
  frame: node.frame && space.rectToPixels(node.frame),
});

export const channel: Channel<Services> = (viewer, { apps, builds, vault, config }) => {
  const withApp = readsOfApp(viewer, { apps, vault });

  async function inspectable(app: App, call: Call) {
    const js = app.need('debugger');
    await builds.of(app.runtime)?.inspectable(call);
    return { js, space: await Space.of(app, call, (await js.ask('readScreen', [], call)).size) };
  }

  viewer.handle(
    'inspect.tree',
    ofApp.extend({ internals: z.boolean() }),
    withApp(async (app, { internals }, call) => {
      const { js, space } = await inspectable(app, call);
      const tree = await js.ask('componentTree', [{ internals, visibleOnly: false, maxNodes: MAX_NODES }], call);
      return { ...tree, nodes: tree.nodes.map((node) => inPixels(node, space)) };
    }),
  );

  viewer.handle(
    'inspect.component',
    ofApp.extend({ target: z.union([z.object({ id: z.number() }), z.object({ point })]) }),
    withApp(async (app, { target }, call) => {
      const { js, space } = await inspectable(app, call);
      const options = { props: true, style: 'all', hooks: 'simple' } as const;
      const answer = await js.ask(
        'inspectComponent',
        ['id' in target ? target : { point: space.toPoints(target.point) }, options],
        call,
      );
      if (!('found' in answer)) return undefined;
      const { found } = answer;
      const sources = (await locateSources(app.needRuntime(), [found], call)).get(found) ?? {};
      return { ...inPixels(found, space), ref: found.key && apps.refs.of(app, found.key), sources };
    }),
  );

  viewer.handle(
    'editor.open',
    ofApp.extend({ file: z.string(), line: z.int().min(1).optional(), column: z.int().min(0).optional() }),
    withApp((app, place) => {
      const root = builds.of(app.runtime)?.symbolicator?.projectRoot;
      return openInEditor(root, place, config.env.LAUNCH_EDITOR);
    }),
  );
};
