// What the app did with a touch, and whether that is what the caller meant.
import { isPress, type Reaction } from '../../../shared/probe/screen.ts';
import { identify, isControl, type ScreenFormat } from '../../apps/screen/format.ts';
import type { Element } from '../../apps/screen/screen.ts';
import type { Evidence } from './gesture.ts';

/** The findings that need no details, with their words. */
const PLAIN_FINDINGS = {
  sent: 'the touch was sent',
  focused: 'it has the focus',
  touched: 'it got the touch',
  screenChanged: 'the screen changed',
  pixelsChanged: 'pixels changed',
  activityOnly: 'the screen did not change, but the app did something',
  nothingChanged: 'the touch was sent, but nothing changed',
  nothingSeen: 'the touch was sent, and no effect was seen',
  landedElsewhere: 'the touch landed on another view',
  neverArrived: 'the app did not get the touch',
  notFocused: 'it got the touch, but not the focus',
  notPressed: 'it got the touch, but its onPress did not run',
};

export type TapVerdict = { errorCode?: 'missed' | 'no_effect' } & (
  | { finding: keyof typeof PLAIN_FINDINGS | 'noHandler' }
  | { finding: 'switch'; checked?: boolean }
  /** `owner` is the element whose handler ran, if it is a listed one. */
  | { finding: 'press'; event: Reaction['event']; owner?: Element }
);

export interface Tap {
  /** Absent for a tap on a point. */
  element?: Element;
  held: boolean;
  count: number;
}

const elementAfter = ({ after }: Evidence, element?: Element) =>
  after?.elements.find(({ key }) => key === element?.key);

const gotTouch = ({ reactions }: Evidence, element?: Element) =>
  reactions.some(
    ({ event, keys }) => event === 'touch' && (!element || keys.includes(element.touchedThrough ?? element.key)),
  );

function pressOf({ reactions, before }: Evidence) {
  const press = reactions.find(isPress);
  return press && { ...press, owner: before.screen.elements.find(({ key }) => key === press.keys[0]) };
}

/** A text or an image may hand its touch to the control around it. A control may not. */
function byWrongPress(evidence: Evidence, { element }: Tap): TapVerdict | undefined {
  const press = pressOf(evidence);
  if (!press || !element || press.owner === element) return undefined;
  // A run that has ended reported only its presses, so there a touch that was not seen says nothing.
  const mayHaveTouched = !evidence.after || gotTouch(evidence, element) || press.keys.includes(element.key);
  if (mayHaveTouched && !isControl(element)) return undefined;
  return { finding: 'press', event: press.event, owner: press.owner, errorCode: 'missed' };
}

function bySwitch(evidence: Evidence, { element, count }: Tap): TapVerdict | undefined {
  const now = elementAfter(evidence, element);
  if (element?.kind !== 'switch' || !now || count !== 1) return undefined;
  const { checked } = now;
  return { finding: 'switch', checked, errorCode: checked === element.checked ? 'no_effect' : undefined };
}

function byPress(evidence: Evidence, { element }: Tap): TapVerdict | undefined {
  const press = pressOf(evidence);
  // A text input has a press handler of React Native's own, which only asks for the focus.
  return press && element?.kind !== 'input' ? { finding: 'press', event: press.event, owner: press.owner } : undefined;
}

/** For a touch that no probe can see arrive, only its effect is evidence. */
function byEffect({ changed, activity, repainted }: Evidence, element?: Element): TapVerdict {
  if (changed || repainted) return { finding: changed ? 'screenChanged' : 'pixelsChanged' };
  if (activity.length) return { finding: 'activityOnly' };
  return element ? { finding: 'nothingChanged', errorCode: 'no_effect' } : { finding: 'nothingSeen' };
}

/** The probe did not see the touch arrive where it was aimed. */
function byMissingTouch(evidence: Evidence, element?: Element): TapVerdict {
  if (!element && (evidence.changed || evidence.repainted)) return byEffect(evidence);
  return { finding: gotTouch(evidence) ? 'landedElsewhere' : 'neverArrived', errorCode: 'missed' };
}

/** The touch arrived, and no press handler ran. */
function byTouchAlone(evidence: Evidence, element?: Element): TapVerdict {
  if (!element) return { finding: 'noHandler' };
  const { kind, handlers } = element;
  if (kind === 'input' && elementAfter(evidence, element)) return { finding: 'notFocused', errorCode: 'no_effect' };
  if (handlers?.includes('onPress')) return { finding: 'notPressed', errorCode: 'missed' };
  const touchSuffices = handlers
    ? handlers.includes('onPressIn') || handlers.includes('onPressOut')
    : kind === 'button';
  if (touchSuffices) return { finding: 'touched' };
  return { finding: 'noHandler', errorCode: byEffect(evidence, element).errorCode };
}

/** The strongest evidence decides: a handler or a switch, then the focus, then the touch itself. */
export function judgeTap(evidence: Evidence, tap: Tap): TapVerdict {
  const { element } = tap;
  const proven = byWrongPress(evidence, tap) ?? bySwitch(evidence, tap) ?? byPress(evidence, tap);
  if (proven) return proven;
  if (!evidence.after) return { finding: 'sent' };
  if (element?.kind === 'input' && elementAfter(evidence, element)?.focused) return { finding: 'focused' };
  if (evidence.before.screen.source !== 'runtime' || element?.native) return byEffect(evidence, element);
  return gotTouch(evidence, element) ? byTouchAlone(evidence, element) : byMissingTouch(evidence, element);
}

export function describeTap(verdict: TapVerdict, { element, held }: Tap, format: ScreenFormat): string {
  if (verdict.finding === 'switch')
    return `${verdict.errorCode ? 'it is still' : 'now'} ${verdict.checked ? 'on' : 'off'}`;
  if (verdict.finding === 'noHandler') return `${element ? 'it' : 'the app'} got the touch, but no press handler ran`;
  if (verdict.finding !== 'press') return PLAIN_FINDINGS[verdict.finding];
  const { event, owner, errorCode } = verdict;
  if (errorCode) return `${event} of ${owner ? identify(owner, format) : 'an unlisted view'} ran instead`;
  const ran = `${event}${owner && owner !== element ? ` of ${identify(owner, format)}` : ''} ran`;
  if (!held || event !== 'onPress') return ran;
  return `${ran}; ${owner?.handlers?.includes('onLongPress') ? 'hold longer for onLongPress' : 'it has no onLongPress'}`;
}
