import type { Point, Size } from '../../../../shared/geometry.ts';
import type { CallTarget } from '../../../../shared/timeline/call.ts';
import type { Entry } from '../../../../shared/timeline/entry.ts';
import { isRecord, parseArguments } from '../../../calls/arguments.ts';
import type { Registry } from '../../../calls/registry.ts';
import type { Tool } from '../../../calls/tool.ts';
import { KEYS } from '../commands/typing.ts';
import type { Data } from '../format/flow.ts';
import type { Draft } from '../format/write.ts';
import { secretIn } from '../run/secrets.ts';

export interface Surroundings {
  /** The size of a screenshot, which the calls' coordinates refer to. */
  size: Size;
  /** The field that the previous step left focused. */
  focused?: string;
  /** The steps of the mocks in force, by their ids. */
  mocks: Map<string, Draft>;
}

type Translate = (args: Data, target: CallTarget, around: Surroundings, result: string) => Draft[] | undefined;

const LONG_PRESS_MS = 500;
/** The tool's own default, which is not Maestro's. A list flings further after a quicker swipe. */
const SWIPE_MS = 300;
const ERASE_ALL = 1000;
/** What only shapes a call's result, or ties it to this session. */
const PASSING_ARGUMENTS = ['device', 'screenshot', 'verify', 'burst', 'returnPath'];
/** Tools that change the app though they do not act on its device. */
const REPLAYED_CHANGES = ['manage_device', 'network_mock', 'network_condition', 'write_storage'];

export const step = (command: string, input: Data = {}): Draft => ({ command, input });

/** Text as a pattern that matches only itself. */
export const literal = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');

const percent = ({ x, y }: Point, { width, height }: Size) =>
  `${Math.round((100 * x) / width)}%,${Math.round((100 * y) / height)}%`;

function selectorOf({ selector, path }: CallTarget, { size }: Surroundings): Data | undefined {
  const { testID, text, index } = selector ?? {};
  if (testID ?? text) return { id: testID && literal(testID), text: text && literal(text), index };
  return path?.[0] && { point: percent(path[0], size) };
}

/** A tool clears its own way to an element, where a flow has to say how. Undefined when it cannot: an index counts what is in sight. */
function wayTo(selector: Data | undefined, { cleared = {} }: CallTarget): Draft[] | undefined {
  if (cleared.scrolled && (!selector || selector.point || selector.index !== undefined)) return undefined;
  return [
    ...(cleared.keyboard ? [step('hideKeyboard')] : []),
    ...(cleared.scrolled
      ? [step('scrollUntilVisible', { element: selector, direction: cleared.scrolled.toUpperCase() })]
      : []),
  ];
}

const MANAGED: Record<string, string> = { launch: 'launchApp', terminate: 'stopApp', clear_data: 'clearState' };

const TRANSLATORS: Record<string, Translate | undefined> = {
  tap({ duration, count }, target, around) {
    const selector = selectorOf(target, around);
    around.focused = JSON.stringify(selector);
    const way = wayTo(selector, target);
    const command = Number(duration) >= LONG_PRESS_MS ? 'longPressOn' : count === 2 ? 'doubleTapOn' : 'tapOn';
    return selector && way && [...way, step(command, selector)];
  },
  input_text({ text, secret, replace, submit }, target, around) {
    const selector = selectorOf(target, around);
    const needsFocus = selector && (target.cleared?.keyboard || around.focused !== JSON.stringify(selector));
    around.focused = JSON.stringify(selector);
    const way = wayTo(selector, target);
    if (!way) return undefined;
    // With redaction off a password is on the timeline in the clear, and still must not reach the file.
    const name = secret ?? secretIn(text) ?? (target.secure && text ? 'password' : undefined);
    return [
      ...way,
      ...(needsFocus ? [step('tapOn', selector)] : []),
      ...(replace ? [step('eraseText', { charactersToErase: ERASE_ALL })] : []),
      ...(name ? [step('inputFromVault', { name })] : text ? [step('inputText', { text })] : []),
      ...(submit ? [step('pressKey', { key: 'enter' })] : []),
    ];
  },
  swipe({ durationMs = SWIPE_MS }, { path = [] }, { size }) {
    const [start, end] = [path[0], path.at(-1)];
    return start && end && path.length > 1
      ? [step('swipe', { start: percent(start, size), end: percent(end, size), duration: durationMs })]
      : undefined;
  },
  press_key({ key }) {
    const name = Object.keys(KEYS).find((known) => KEYS[known] === String(key).toUpperCase());
    return name === undefined ? undefined : [name === 'back' ? step('back') : step('pressKey', { key: name })];
  },
  dismiss_keyboard: () => [step('hideKeyboard')],
  reload_app: () => [step('launchApp')],
  manage_device({ action, appId, url }) {
    const command = MANAGED[String(action)];
    if (command) return [step(command, { appId, stopApp: command === 'launchApp' ? false : undefined })];
    if (action === 'open_url') return [step('openLink', { link: url })];
    return ['boot', 'shutdown', 'install', 'uninstall', 'start_virtual_phone'].includes(String(action))
      ? []
      : undefined;
  },
  wait_for({ text, testID, gone, timeoutMs: timeout }) {
    // wait_for finds a part of a text, where Maestro matches the whole.
    const around = (part: unknown) => (typeof part === 'string' ? `.*${literal(part)}.*` : undefined);
    if (typeof gone === 'string') return undefined;
    const selector = typeof testID === 'string' ? { id: literal(testID) } : around(text);
    return selector === undefined ? undefined : [step('extendedWaitUntil', { visible: selector, timeout })];
  },
  network_mock({ action, id, mode: _mode, device: _device, bodyReplace, ...rule }, _target, { mocks }, result) {
    if (action === 'add') {
      if (bodyReplace !== undefined) return undefined;
      mocks.set(/\bm\d+\b/.exec(result)?.[0] ?? '', step('mock', rule));
      return [step('mock', rule)];
    }
    if (action === 'clear') mocks.clear();
    else if (action !== 'remove' || !mocks.delete(String(id))) return [];
    // A flow's mocks have no ids, so those that stay are added again.
    return [step('clearMocks'), ...mocks.values()];
  },
};

function resolve(registry: Registry, tool: Tool, args: unknown): { tool: Tool; args: Data } {
  const input = parseArguments(tool, registry.schemaOf(tool), args);
  const forwarded = tool.forward?.(input);
  return forwarded ? resolve(registry, forwarded.tool, forwarded.input) : { tool, args: input };
}

/** Whether a call is something that a flow would do again. */
export function isReplayable(call: Entry<'call'>, registry: Registry): boolean {
  const known = registry.find(call.tool);
  if (!known || call.status !== 'ok' || !isRecord(call.args)) return false;
  const { name } = known.forward ? resolve(registry, known, call.args).tool : known;
  return call.effect === 'act' || name === 'wait_for' || (call.effect === 'change' && REPLAYED_CHANGES.includes(name));
}

/** The steps that do a call again, or undefined when it depends on a ref and so cannot be stored. */
export function toSteps(call: Entry<'call'>, registry: Registry, around: Surroundings): Draft[] | undefined {
  const { tool, args } = resolve(registry, registry.get(call.tool), call.args);
  if (tool.name !== 'tap' && tool.name !== 'input_text') around.focused = undefined;
  const steps = TRANSLATORS[tool.name]?.(args, call.target ?? {}, around, call.result ?? '');
  if (steps || 'ref' in args || call.target?.secure) return steps;
  const kept = Object.entries(call.args as Data).filter(([name]) => !PASSING_ARGUMENTS.includes(name));
  return [step('call', { tool: call.tool, args: Object.fromEntries(kept) })];
}

/** A developer types a few keys to a call. The pieces of a password are no secrets by themselves, so the whole gets one name. */
export function joinTyping(steps: Draft[]): Draft[] {
  const joined: Draft[] = [];
  for (const next of steps) {
    const last = joined.at(-1);
    if (last?.command !== next.command || !['inputText', 'inputFromVault'].includes(next.command)) joined.push(next);
    else
      last.input =
        next.command === 'inputText' ? { text: [last.input.text, next.input.text].join('') } : { name: 'password' };
  }
  return joined;
}
