import type { Rect, Size } from '../../../shared/geometry.ts';
import { clearTimer, setTimer } from '../builtins.ts';
import { appGlobal, type ProbeContext } from '../context.ts';
import type { Modules } from '../modules.ts';
import { TAG, type Fiber } from '../react/fiber.ts';
import type { HostPlatform } from './host-tree.ts';
import type { StatusBar } from './windows.ts';

type Measured = (x: number, y: number, width: number, height: number) => void;

interface UiManager {
  measureInWindow(node: unknown, callback: Measured): void;
  dispatchCommand(node: unknown, name: string, args: unknown[]): void;
  dispatchViewManagerCommand(tag: number, name: string, args: unknown[]): void;
}

/** A host instance of either renderer, a public instance, or a bare tag. */
interface Instance {
  node?: unknown;
  canonical?: { nativeTag?: number; _nativeTag?: number };
  __nativeTag?: number;
  _nativeTag?: number;
}

const PAPER_ANSWER_MS = 1500;
const MAX_PAPER_VIEWS = 10_000;
/** Paper never answers for these, because they have no native view. */
const VIRTUAL = /^RCT(VirtualText|RawText)$/;

const fabric = () => appGlobal.nativeFabricUIManager as UiManager | undefined;
const paper = (modules: Modules) => modules.defaultOf<UiManager>('Libraries/ReactNative/UIManager.js');

export function tagOf(instance: unknown): string | undefined {
  if (typeof instance === 'number') return String(instance);
  const { canonical, __nativeTag, _nativeTag } = (instance ?? {}) as Instance;
  return (canonical?.nativeTag ?? canonical?._nativeTag ?? __nativeTag ?? _nativeTag)?.toString();
}

export function dispatchCommand(modules: Modules, fiber: Fiber, name: string, args: unknown[]): void {
  const { node } = fiber.stateNode as Instance;
  if (node) fabric()?.dispatchCommand(node, name, args);
  else paper(modules)?.dispatchViewManagerCommand(Number(tagOf(fiber.stateNode)), name, args);
}

export const isAndroid = (modules: Modules): boolean =>
  Boolean(modules.nativeConstants<{ Release: string }>('PlatformConstants').Release);

export const statusBarOf = (modules: Modules): StatusBar => ({
  height: modules.nativeConstants<{ HEIGHT: number }>('StatusBarManager').HEIGHT ?? 0,
  isEdgeToEdge: Boolean(modules.nativeConstants<{ isEdgeToEdge: boolean }>('DeviceInfo').isEdgeToEdge),
  isPaper: !fabric(),
});

/** With inline requires, `Dimensions` has not run in an app that never asks for it. */
function sizeOf(part: 'screen' | 'window', modules: Modules): Size | undefined {
  const dimensions = modules.defaultOf<{ get(name: string): Size }>('Libraries/Utilities/Dimensions.js');
  if (dimensions) return dimensions.get(part);
  type Metrics = Partial<Record<string, Size & { scale: number }>>;
  const metrics = modules.nativeConstants<{ Dimensions: Metrics }>('DeviceInfo').Dimensions ?? {};
  const pixels = metrics[`${part}PhysicalPixels`];
  return pixels ? { width: pixels.width / pixels.scale, height: pixels.height / pixels.scale } : metrics[part];
}

function platformOf(modules: Modules, measure: (fiber: Fiber, callback: Measured) => void): HostPlatform | undefined {
  const size = sizeOf('screen', modules);
  if (!size) return undefined;
  const { width, height } = size;
  const { osVersion } = modules.nativeConstants<{ osVersion: string }>('PlatformConstants');
  return {
    screen: { x: 0, y: 0, width, height },
    windowSize: sizeOf('window', modules),
    system: { iosMajor: osVersion ? parseInt(osVersion, 10) : undefined, flattensViews: Boolean(fabric()) },
    keyOf: (fiber) => tagOf(fiber.stateNode) ?? '',
    measure(fiber) {
      let frame: Rect | undefined;
      measure(fiber, (x, y, w, h) => (frame = w === undefined ? undefined : { x, y, width: w, height: h }));
      return frame;
    },
  };
}

/** Undefined when the app does not render with Fabric, which calls back before it returns. */
export function fabricPlatform(modules: Modules): HostPlatform | undefined {
  const manager = fabric();
  return (
    manager &&
    platformOf(modules, (fiber, callback) => {
      const { node } = fiber.stateNode as Instance;
      if (node) manager.measureInWindow(node, callback);
    })
  );
}

/** Paper measures across the bridge, so every view is asked for in one batch before any is read. */
export function paperPlatform({ modules, react }: ProbeContext): Promise<HostPlatform> | undefined {
  const manager = paper(modules);
  const frames = new Map<string | undefined, Parameters<Measured>>();
  const platform = platformOf(modules, (fiber, callback) => {
    const frame = frames.get(tagOf(fiber.stateNode));
    if (frame) callback(...frame);
  });
  if (!manager || !platform) return undefined;
  const tags: string[] = [];
  for (const root of react.roots())
    react.find(root, (fiber) => {
      const tag = fiber.tag === TAG.hostComponent && !VIRTUAL.test(fiber.type as string) && tagOf(fiber.stateNode);
      return Boolean(tag) && tags.push(tag as string) >= MAX_PAPER_VIEWS;
    });
  return new Promise((resolve) => {
    if (!tags.length) return resolve(platform);
    const timer = setTimer(() => resolve(platform), PAPER_ANSWER_MS);
    tags.forEach((tag, index) =>
      manager.measureInWindow(Number(tag), (...frame) => {
        frames.set(tag, frame);
        // Answers come in order, so the last one ends the batch even if some view gave none.
        if (index < tags.length - 1) return;
        clearTimer(timer);
        resolve(platform);
      }),
    );
  });
}
