import type { Point, Size } from '../../../shared/geometry.ts';
import type { Run } from '../run/run.ts';
import { nativeNodes, type Family, type Pen, type View, type Widget } from '../ui/view.ts';
import { isRecord } from './config-file.ts';
import type { ViewSpec } from './manifest.ts';

/** One mounted view, as a stand-in sees it. */
interface Handle extends Size {
  props: object;
  state: object;
  emit(event: string, payload?: object): void;
}

interface StandInView {
  size?: Size;
  text?(view: Handle): string;
  draw?(pen: Pen, view: Handle): void;
  mounted?(view: Handle): void;
  updated?(view: Handle): void;
  unmounted?(view: Handle): void;
  tapped?(view: Handle, point: Point): void;
  commands?: Record<string, (view: Handle, ...args: unknown[]) => void>;
}

const HOOKS = ['text', 'draw', 'mounted', 'updated', 'unmounted', 'tapped'];
const KEYS = ['props', 'events', 'size', 'commands', ...HOOKS];

const isList = (value: unknown, names: RegExp): value is string[] =>
  Array.isArray(value) && value.every((name) => typeof name === 'string' && names.test(name));

/** Checks a stand-in view, and gives the props and events that it adds to those that its package declares. */
export function specOf(view: Record<string, unknown>, refuse: (problem: string) => never): ViewSpec {
  const { props = [], events = [], commands = {} } = view;
  const unknown = Object.keys(view).find((key) => !KEYS.includes(key));
  if (unknown) refuse(`${unknown} is not known; the keys are ${KEYS.join(', ')}.`);
  for (const hook of HOOKS) if (view[hook] && typeof view[hook] !== 'function') refuse(`${hook} must be a function.`);
  if (!isRecord(commands)) refuse('commands must be an object of functions.');
  if (!isList(props, /./)) return refuse('props must be a list of names.');
  if (!isList(events, /^on[A-Z]/)) return refuse("events must be a list of names such as 'onChange'.");
  return { props: Object.fromEntries(props.map((prop) => [prop, 'mixed'])), events };
}

export function asWidget({ ui, js }: Run, name: string, standIn: StandInView): Widget {
  const states = new WeakMap<Family, object>();
  function handleOf(view: View): Handle {
    const { family, props, frame } = view;
    if (!states.has(family)) states.set(family, {});
    const emit: Handle['emit'] = (event, payload) => ui.send(family.view ?? view, event.replace(/^on/, 'top'), payload);
    return { props, width: frame.width, height: frame.height, state: states.get(family)!, emit };
  }
  /** A stand-in's error must not stop a layout or a screenshot halfway. */
  function call<T>(view: View, hook: (handle: Handle) => T): T | undefined {
    try {
      return hook(handleOf(view));
    } catch (error) {
      js.log('E', 'VirtualPhone', `The stand-in for ${name} failed: ${(error as Error).stack ?? String(error)}`);
      return undefined;
    }
  }
  /** Its text may depend on the state that the hook has changed. */
  function act(view: View, hook: (handle: Handle) => void): void {
    call(view, hook);
    ui.refreshSoon(view.family.rootTag);
  }
  const commands = Object.entries(standIn.commands ?? {}).map(([command, run]) => [
    command,
    (_ui: unknown, view: View, ...args: unknown[]) => act(view, (handle) => run(handle, ...args)),
  ]);
  return {
    className: 'android.view.View',
    size: standIn.size,
    commands: Object.fromEntries(commands) as Widget['commands'],
    nativeChildren(_ui, view) {
      const text = call(view, (handle) => standIn.text?.(handle));
      return text ? [nativeNodes(view.family.rootTag).text(text, {})] : [];
    },
    draw(pen, view) {
      pen.save();
      call(view, (handle) => standIn.draw?.(pen, handle));
      pen.restore();
    },
    mounted: (_ui, view) => act(view, (handle) => standIn.mounted?.(handle)),
    unmounted: (_ui, view) => call(view, (handle) => standIn.unmounted?.(handle)),
    updated(view, before) {
      // The view has its size only after the layout that is under way.
      if (view.props !== before.props && standIn.updated)
        js.post(() => void (view.family.view && act(view.family.view, (handle) => standIn.updated?.(handle))));
    },
    tapped: standIn.tapped && ((_ui, view, point) => act(view, (handle) => standIn.tapped?.(handle, point))),
  };
}
