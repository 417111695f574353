import type { Rect, Size } from '../../../shared/geometry.ts';
import { appGlobal } from '../context.ts';
import type { Modules } from '../modules.ts';
import type { Fiber } from '../react/fiber.ts';
import type { HostPlatform } from './host-tree.ts';

interface FabricInstance {
  node: unknown;
  canonical: { nativeTag: number };
}

interface FabricUiManager {
  measureInWindow(node: unknown, callback: (x: number, y: number, width: number, height: number) => void): void;
  dispatchCommand(node: unknown, name: string, args: unknown[]): void;
}

const uiManager = () => appGlobal.nativeFabricUIManager as FabricUiManager;
const instanceOf = (fiber: Fiber) => fiber.stateNode as FabricInstance;

export const dispatchCommand = (fiber: Fiber, name: string, args: unknown[]): void =>
  uiManager().dispatchCommand(instanceOf(fiber).node, name, args);

/** On Android, window coordinates start below the status bar unless the app draws edge to edge. */
function windowTop(modules: Modules): number {
  const { Release } = modules.nativeConstants<{ Release: string }>('PlatformConstants');
  if (!Release || modules.nativeConstants<{ isEdgeToEdge: boolean }>('DeviceInfo').isEdgeToEdge) return 0;
  return modules.nativeConstants<{ HEIGHT: number }>('StatusBarManager').HEIGHT ?? 0;
}

/** Undefined when the app does not render with Fabric. */
export function fabricPlatform(modules: Modules): HostPlatform | undefined {
  const dimensions = modules.defaultOf<{ get(name: string): Size }>('Libraries/Utilities/Dimensions.js');
  if (!appGlobal.nativeFabricUIManager || !dimensions) return undefined;
  const { width, height } = dimensions.get('screen');
  const top = windowTop(modules);
  return {
    screen: { x: 0, y: 0, width, height },
    keyOf: (fiber) => String(instanceOf(fiber).canonical.nativeTag),
    measure(fiber) {
      let frame: Rect | undefined;
      // Fabric calls back before it returns.
      uiManager().measureInWindow(
        instanceOf(fiber).node,
        (x, y, w, h) => (frame = { x, y: y + top, width: w, height: h }),
      );
      return frame;
    },
  };
}
