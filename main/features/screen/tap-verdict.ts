import { isPress } from '../../../shared/probe/screen.ts';
import { identify, isControl, type ScreenFormat } from '../../apps/screen/format.ts';
import type { Element, Screen } from '../../apps/screen/screen.ts';
import type { Outcome } from './gesture.ts';

export interface Verdict {
  evidence: string;
  errorCode?: 'missed' | 'no_effect';
}

const missed = (evidence: string): Verdict => ({ evidence, errorCode: 'missed' });
const noEffect = (evidence: string): Verdict => ({ evidence, errorCode: 'no_effect' });
const onOff = (checked?: boolean) => (checked ? 'on' : 'off');

/** For a touch that no probe can see arrive, only its effect is evidence. */
function byEffect({ changed, stirred, repainted }: Outcome, element?: Element): Verdict {
  if (changed || repainted) return { evidence: changed ? 'the screen changed' : 'pixels changed' };
  if (stirred) return { evidence: 'the screen did not change, but the app did something' };
  return element
    ? noEffect('the touch was sent, but nothing changed')
    : { evidence: 'the touch was sent, and no effect was seen' };
}

/** What the app did with the touch, and whether that is what the caller meant. */
export function judgeTap(
  before: Screen,
  outcome: Outcome,
  { element, held, count }: { element?: Element; held: boolean; count: number },
  format: ScreenFormat,
): Verdict {
  const { after, reactions, changed, stirred, repainted } = outcome;
  const now = after?.elements.find(({ key }) => key === element?.key);
  const press = reactions.find(isPress);
  const touch = reactions.find(({ event, keys }) => event === 'touch' && (!element || keys.includes(element.key)));
  const owner = before.elements.find(({ key }) => key === press?.keys[0]);
  const ownerName = owner ? identify(owner, format) : 'an unlisted view';
  // A run that has ended reported only its presses, so there a touch that was not seen says nothing.
  const mayHaveTouched = !after || touch !== undefined;

  if (
    press &&
    element &&
    owner !== element &&
    (isControl(element) || !(mayHaveTouched || press.keys.includes(element.key)))
  )
    return missed(`${press.event} of ${ownerName} ran instead`);
  if (element?.kind === 'switch' && now && count === 1)
    return now.checked === element.checked
      ? noEffect(`it is still ${onOff(now.checked)}`)
      : { evidence: `now ${onOff(now.checked)}` };
  // A text input has a press handler of React Native's own, which only asks for the focus.
  if (press && element?.kind !== 'input') {
    const whose = owner === element || !owner ? '' : ` of ${ownerName}`;
    const why =
      held && press.event === 'onPress'
        ? owner?.handlers?.includes('onLongPress')
          ? '; hold longer for onLongPress'
          : '; it has no onLongPress'
        : '';
    return { evidence: `${press.event}${whose} ran${why}` };
  }
  if (!after) return { evidence: 'the touch was sent' };
  if (element?.kind === 'input' && now?.focused) return { evidence: 'it has the focus' };
  if (before.source !== 'runtime' || element?.native) return byEffect(outcome, element);
  if (!touch) {
    if (!element && (changed || repainted)) return byEffect(outcome);
    return missed(
      reactions.some(({ event }) => event === 'touch')
        ? 'the touch landed on another view'
        : 'the app did not get the touch',
    );
  }
  if (element?.kind === 'input' && now) return noEffect('it got the touch, but not the focus');
  if (element?.handlers?.includes('onPress')) return missed('it got the touch, but its onPress did not run');
  if (
    element?.handlers?.some((name) => name === 'onPressIn' || name === 'onPressOut') ||
    (element?.kind === 'button' && !element.handlers)
  )
    return { evidence: 'it got the touch' };
  const evidence = `${element ? 'it' : 'the app'} got the touch, but no press handler ran`;
  return element && !changed && !stirred && !repainted ? noEffect(evidence) : { evidence };
}
