import { z } from 'zod';
import type { Reaction } from '../../../shared/probe/screen.ts';
import { Action } from '../../apps/receipt.ts';
import { nameElement } from '../../apps/screen/format.ts';
import { locate, touchPoint } from '../../apps/screen/locate.ts';
import type { Element } from '../../apps/screen/screen.ts';
import { badArguments } from '../../calls/arguments.ts';
import { defineTool } from '../../calls/tool.ts';
import { need } from '../../devices/device.ts';
import { toPicture } from '../../imaging/picture.ts';
import { device, index, ref } from '../arguments.ts';
import { toResultImage } from '../see/screenshot.ts';

/** What the app did with the touch, and whether that is what the caller meant. */
function judge(reactions: Reaction[], element?: Element): { evidence: string; missed: boolean } {
  const own = reactions.filter(({ keys }) => !element || keys.includes(element.key));
  const press = own.find(({ event }) => event === 'onPress' || event === 'onLongPress');
  if (press) return { evidence: `${press.event} ran`, missed: false };
  if (own.length)
    return {
      evidence: element?.kind === 'button' ? 'it got the touch, but no press handler ran' : 'the app got the touch',
      missed: false,
    };
  return {
    evidence: reactions.length ? 'the touch landed on another view' : 'the app did not get the touch',
    missed: true,
  };
}

export const tap = defineTool({
  name: 'tap',
  group: 'act',
  description:
    'Touch one element, or a point, and report what followed: screen changes, route, requests, logs, errors.',
  effect: 'act',
  listed: true,
  input: z.strictObject({
    ref,
    testID: z.string().optional(),
    text: z.string().min(1).optional(),
    component: z.string().optional(),
    index,
    x: z.number().optional(),
    y: z.number().optional(),
    duration: z.number().min(0).max(10_000).optional().describe('Hold, in ms; 800 is a long press'),
    screenshot: z.boolean().default(false),
    device,
  }),
  async run({ x, y, duration, screenshot, ...selector }, { app, vault, call, aim }) {
    const isNamed = Boolean(selector.ref ?? selector.testID ?? selector.text ?? selector.component);
    const point = x === undefined || y === undefined ? undefined : { x, y };
    if (isNamed ? (x ?? y) !== undefined : !point)
      throw badArguments('tap needs one target.', 'Give ref, testID, text or component, or else both x and y.');
    const target = await app().needDevice(call);
    const touch = need(target, 'touch');
    const action = await Action.begin(app(), { vault }, call);
    const { space } = action.before;
    const element = point ? undefined : locate(action.before, selector, { vault });
    const at = element ? touchPoint(element, { vault }) : space.toPoints(point ?? { x: -1, y: -1 });
    aim({ label: element?.label, frame: element && space.rectToPixels(element.frame), path: [space.toPixels(at)] });
    await (duration ? touch.drag(at, at, duration, call) : touch.tap(at, call));
    const receipt = await action.finish('touch');
    const { evidence, missed } = receipt.after
      ? judge(receipt.reactions, element)
      : { evidence: 'the touch was sent', missed: false };
    const name = element ? nameElement(element, { vault }) : `(${x},${y})`;
    return {
      text: [`${missed ? 'missed' : 'tapped'} ${name}: ${evidence}. ${receipt.verdict}`, ...receipt.lines].join('\n'),
      errorCode: missed ? 'missed' : undefined,
      images: screenshot ? [toResultImage(await toPicture(await target.screenshot(call)))] : [],
    };
  },
});
