import { noop } from '../modules/host.ts';
import { screenRect } from '../ui/geometry.ts';
import type { Ui } from '../ui/ui.ts';
import type { Family, Props, View } from '../ui/view.ts';
import type { Worklet } from './serializable.ts';
import type { WorkletRuntime } from './runtime.ts';

const ENTERING = 1;
const EXITING = 2;
const GEOMETRY = /^(origin[XY]|globalOrigin[XY]|width|height)$/;

/** Reanimated's `entering` and `exiting`. An exiting view goes at once, but its animation still runs, for its callback. */
export function layoutAnimations(ui: Ui, runtime: WorkletRuntime): object {
  /** An entering animation is keyed by nativeID, because it is configured before its view has a tag. */
  const configs = new Map<string, object | undefined>();
  const entering = new Map<number | undefined, Family>();

  function start(view: View, type: number, id: string | number | undefined, prefix: string): void {
    const config = configs.get(`${type}:${id}`);
    if (!configs.delete(`${type}:${id}`) || !config || !view.laidOut) return;
    const { frame, family } = view;
    const { x, y } = screenRect(view, false);
    const measures = {
      OriginX: frame.x,
      OriginY: frame.y,
      GlobalOriginX: x,
      GlobalOriginY: y,
      Width: frame.width,
      Height: frame.height,
    };
    const values = {
      windowWidth: ui.handset.screen.width,
      windowHeight: ui.handset.screen.height,
      ...Object.fromEntries(Object.entries(measures).map(([name, value]) => [prefix + name, value])),
    };
    if (type === ENTERING) entering.set(family.tag, family);
    runtime.post(() =>
      (runtime.global.LayoutAnimationsManager as { start: Worklet }).start(
        family.tag,
        type,
        runtime.copy(values),
        runtime.unpack(config),
      ),
    );
  }

  ui.on('mounted', (view) => start(view, ENTERING, view.props.nativeID, 'target'));
  ui.on('unmounted', (view) => {
    entering.delete(view.family.tag);
    start(view, EXITING, view.family.tag, 'current');
  });
  Object.assign(runtime.global, {
    _notifyAboutProgress(tag: number, style: Props) {
      const family = entering.get(tag);
      if (family)
        ui.setNativeProps(family, Object.fromEntries(Object.entries(style).filter(([name]) => !GEOMETRY.test(name))));
    },
    _notifyAboutEnd: (tag: number) => void entering.delete(tag),
  });
  return {
    configureLayoutAnimationBatch(batch: { viewTag: number; type: number; config?: object }[]) {
      for (const { viewTag, type, config } of batch) if (type <= EXITING) configs.set(`${type}:${viewTag}`, config);
    },
    setShouldAnimateExitingForTag: noop,
  };
}
