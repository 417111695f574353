import { noops, type NativeModules } from '../modules/host.ts';
import { FRAME_MS } from '../run/js-context.ts';
import type { Run } from '../run/run.ts';
import type { Props } from '../ui/view.ts';
import { curveOf, type AnimationConfig } from './curves.ts';
import { Graph, type AnimatedNode, type NodeConfig } from './graph.ts';

interface EventMapping {
  nativeEventPath: string[];
  animatedValueTag: number;
}

const eventKey = (viewTag: number | undefined, name: string) => `${viewTag} ${name.replace(/^(on|top)/, '')}`;

/** Animated's native driver: it moves views frame by frame, and on events, with no render by React. */
export function animatedModules({ js, ui }: Run): NativeModules {
  const graph = new Graph();
  const viewTags = new Map<number, number>();
  const listened = new Set<number>();
  const mappings = new Map<string, EventMapping[]>();
  const running = new Map<number, { tag: number; end(finished: boolean): void }>();

  function propagate(changed: number): void {
    for (const tag of graph.downstream(changed)) {
      const node = graph.get(tag);
      const view = ui.viewWithTag(viewTags.get(tag) ?? 0);
      if (view) ui.animate(view.family, (graph.evaluate(tag) ?? {}) as Props);
      if (listened.has(tag))
        js.emit('onAnimatedValueUpdate', {
          tag,
          value: node?.type === 'value' ? node.value : graph.number(tag),
          offset: node?.offset ?? 0,
        });
      if (node?.type !== 'tracking' || node.lastInput === (node.lastInput = graph.number(node.toValue))) continue;
      js.post(() =>
        start(node.animationId, node.value, { ...node.animationConfig, toValue: graph.number(node.toValue) }),
      );
    }
  }

  function change(tag: number, edit: (node: AnimatedNode) => Partial<NodeConfig>): void {
    const node = graph.get(tag);
    if (node) Object.assign(node, edit(node));
    propagate(tag);
  }

  const stopFor = (tag: number) => running.forEach((animation) => animation.tag === tag && animation.end(false));

  function start(id: number, tag: number, config: AnimationConfig, done?: (result: object) => void): void {
    stopFor(tag);
    const from = graph.get(tag)?.value ?? 0;
    let [began, curve, rounds] = [performance.now(), curveOf(config, from), config.iterations ?? 1];
    const timer = js.schedule(
      () => {
        const frame = curve(performance.now() - began);
        change(tag, () => ({ value: frame.value }));
        if (!frame.done) return;
        if (--rounds === 0) end(true);
        [began, curve] = [performance.now(), curveOf(config, from)];
      },
      FRAME_MS,
      true,
    );
    function end(finished: boolean) {
      running.delete(id);
      js.cancel(timer);
      const { value, offset } = graph.get(tag) ?? {};
      js.post(() => done?.(js.copy({ finished, value, offset })));
    }
    running.set(id, { tag, end });
  }

  ui.on('event', (family, type, payload) => {
    for (const { nativeEventPath, animatedValueTag } of mappings.get(eventKey(family.tag, type)) ?? []) {
      const value = nativeEventPath.reduce<unknown>(
        (part, key) => (part as Record<string, unknown> | undefined)?.[key],
        payload,
      );
      if (typeof value !== 'number') continue;
      stopFor(animatedValueTag);
      change(animatedValueTag, () => ({ value }));
    }
  });

  function release(tag: number): void {
    const view = ui.viewWithTag(viewTags.get(tag) ?? 0);
    viewTags.delete(tag);
    if (!view?.state.animatedProps) return;
    // The last frame stays until React sets those props again.
    view.state.nativeProps = { ...view.state.nativeProps, ...view.state.animatedProps };
    view.state.animatedProps = undefined;
  }

  return {
    NativeAnimatedModule: {
      ...noops('startOperationBatch', 'finishOperationBatch', 'restoreDefaultValues'),
      createAnimatedNode: (tag: number, config: NodeConfig) => void graph.set(tag, { ...config, children: new Set() }),
      updateAnimatedNodeConfig: (tag: number, config: NodeConfig) => change(tag, () => config),
      dropAnimatedNode(tag: number) {
        stopFor(tag);
        release(tag);
        graph.delete(tag);
      },
      connectAnimatedNodes(parent: number, child: number) {
        graph.get(parent)?.children.add(child);
        Object.assign(graph.get(child) ?? {}, { parent });
        js.post(() => propagate(child));
      },
      disconnectAnimatedNodes: (parent: number, child: number) => void graph.get(parent)?.children.delete(child),
      connectAnimatedNodeToView(tag: number, viewTag: number) {
        viewTags.set(tag, viewTag);
        js.post(() => propagate(tag));
      },
      disconnectAnimatedNodeFromView: release,
      setAnimatedNodeValue(tag: number, value: number) {
        stopFor(tag);
        change(tag, () => ({ value }));
      },
      setAnimatedNodeOffset: (tag: number, offset: number) => change(tag, () => ({ offset })),
      flattenAnimatedNodeOffset: (tag: number) =>
        change(tag, ({ value, offset }) => ({ value: value + offset, offset: 0 })),
      extractAnimatedNodeOffset: (tag: number) =>
        change(tag, ({ value, offset }) => ({ value: 0, offset: value + offset })),
      getValue: (tag: number, callback: (value: number) => void) => js.post(() => callback(graph.number(tag))),
      startListeningToAnimatedNodeValue: (tag: number) => void listened.add(tag),
      stopListeningToAnimatedNodeValue: (tag: number) => void listened.delete(tag),
      startAnimatingNode: start,
      stopAnimation: (id: number) => running.get(id)?.end(false),
      addAnimatedEventToView: (viewTag: number, name: string, mapping: EventMapping) =>
        void mappings.set(eventKey(viewTag, name), [...(mappings.get(eventKey(viewTag, name)) ?? []), mapping]),
      removeAnimatedEventFromView(viewTag: number, name: string, valueTag: number) {
        const kept = mappings
          .get(eventKey(viewTag, name))
          ?.filter(({ animatedValueTag }) => animatedValueTag !== valueTag);
        if (kept?.length) mappings.set(eventKey(viewTag, name), kept);
        else mappings.delete(eventKey(viewTag, name));
      },
    },
  };
}
