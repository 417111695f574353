import type { Point } from '../../../shared/geometry.ts';
import type { Call } from '../../base/call.ts';
import { ToolError } from '../../base/errors.ts';
import type { Helpers } from '../helpers.ts';
import type { IosNode } from './ax-tree.ts';
import { jsonOf, outputOf, withUdid, type Args } from './xcode.ts';

/** What AXe and idb both do, in their own words. Times are in milliseconds here, and in seconds for them. */
export interface SimulatorInput {
  /** Whether it maps points of a turned interface to the touch layer, which is always upright. */
  followsRotation(call: Call): Promise<boolean>;
  describe(call: Call): Promise<IosNode[]>;
  tap(at: Point, call: Call): Promise<unknown>;
  multiTap(at: Point, count: number, call: Call): Promise<unknown>;
  hold(at: Point, durationMs: number, call: Call): Promise<unknown>;
  swipe(from: Point, to: Point, durationMs: number, stepPoints: number | undefined, call: Call): Promise<unknown>;
  type(text: string, call: Call): Promise<unknown>;
  key(code: number, durationMs: number | undefined, call: Call): Promise<unknown>;
  keys(codes: number[], call: Call): Promise<unknown>;
  button(name: string, durationMs: number | undefined, call: Call): Promise<unknown>;
  combo?(modifiers: number[], code: number, call: Call): Promise<unknown>;
}

const option = (name: string, value?: number): Args => (value ? [name, value] : []);
const duration = (ms?: number) => option('--duration', ms && ms / 1000);
const whole = ({ x, y }: Point) => [Math.round(x), Math.round(y)] as const;

const STEP_POINTS = 10;

/** AXe's own step is 50 points. Both make whole steps only, and older versions break when not even one fits. */
function delta(from: Point, to: Point, stepPoints = STEP_POINTS): Args {
  const half = Math.floor(Math.hypot(to.x - from.x, to.y - from.y) / 2);
  return ['--delta', Math.max(1, Math.min(Math.ceil(stepPoints), half))];
}

const noMultiTap = () =>
  new ToolError('unsupported', 'Only AXe or idb 1.5 or later can tap twice quickly. No touch was sent.', {
    hint: 'Upgrade it and call list_devices {refresh: true}, or send single taps.',
  });

export function axeInput(helpers: Helpers, udid: string): SimulatorInput {
  const axe = withUdid(helpers, 'axe', udid);
  const place = (point: Point, prefix = '-') => [`${prefix}x`, whole(point)[0], `${prefix}y`, whole(point)[1]];
  let isRecent: boolean | undefined;
  // Version 1.7 brought both rotation and the tap style.
  const followsRotation = async (call: Call) =>
    (isRecent ??= (await helpers.run('axe', ['tap', '--help'], call)).output.includes('--tap-style'));
  // A switch can ignore the simulated style, and so does Xcode 27.
  const tap = async (at: Point, call: Call) => [
    'tap',
    ...place(at),
    ...((await followsRotation(call)) ? ['--tap-style', 'physical'] : []),
  ];
  return {
    followsRotation,
    describe: async (call) => jsonOf(await axe.run(['describe-ui'], call), 'AXe'),
    tap: async (at, call) => axe.run(await tap(at, call), call),
    async multiTap(at, count, call) {
      const hasBatch =
        (await followsRotation(call)) || /\bbatch\b/.test((await helpers.run('axe', ['--help'], call)).stdout);
      if (!hasBatch) throw noMultiTap();
      return axe.run(['batch', '--stdin'], call, { input: `${(await tap(at, call)).join(' ')}\n`.repeat(count) });
    },
    hold: (at, ms, call) => axe.run(['touch', ...place(at), '--down', '--up', '--delay', ms / 1000], call),
    swipe: (from, to, ms, step, call) =>
      axe.run(
        ['swipe', ...place(from, '--start-'), ...place(to, '--end-'), ...duration(ms), ...delta(from, to, step)],
        call,
      ),
    // On stdin, text stays out of the process list and is never taken for an option.
    type: (input, call) => axe.run(['type', '--stdin'], call, { input }),
    key: (code, ms, call) => axe.run(['key', code, ...duration(ms)], call),
    keys: (codes, call) => axe.run(['key-sequence', '--keycodes', codes.join(), '--delay', 0.01], call),
    button: (name, ms, call) => axe.run(['button', name.toLowerCase().replace('_', '-'), ...duration(ms)], call),
    combo: (modifiers, code, call) => axe.run(['key-combo', '--modifiers', modifiers.join(), '--key', code], call),
  };
}

export function idbInput(helpers: Helpers, udid: string): SimulatorInput {
  const idb = withUdid(helpers, 'idb', udid);
  const ui = (args: Args, call: Call) => idb.run(['ui', ...args], call);
  return {
    followsRotation: () => Promise.resolve(false),
    describe: async (call) => jsonOf(await ui(['describe-all', '--nested'], call), 'idb'),
    tap: (at, call) => ui(['tap', ...whole(at)], call),
    async multiTap(at, count, call) {
      const ran = await idb.attempt(['ui', 'multi-tap', ...whole(at), '--count', count], call);
      if (ran.output.includes('invalid choice')) throw noMultiTap();
      return outputOf(ran, 'idb ui multi-tap');
    },
    hold: (at, ms, call) => ui(['tap', ...whole(at), ...duration(ms)], call),
    swipe: (from, to, ms, step, call) =>
      ui(['swipe', ...whole(from), ...whole(to), ...duration(ms), ...delta(from, to, step)], call),
    type: (text, call) => ui(['text', '--', text], call),
    key: (code, ms, call) => ui(['key', code, ...duration(ms)], call),
    keys: (codes, call) => ui(['key-sequence', ...codes], call),
    button: (name, ms, call) => ui(['button', name, ...duration(ms)], call),
  };
}
