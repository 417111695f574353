import { word } from '../../../base/text.ts';
import type { AccessibilityFinding } from '../../../../shared/dashboard/flows.ts';
import { isControl, nameElement } from '../../../apps/screen/format.ts';
import { readScreen } from '../../../apps/screen/screen.ts';
import type { ToolContext } from '../services.ts';
import type { AccessibilityCheck } from './describe.ts';
import { sourcePlacesOf } from './source.ts';

/** The smallest touch target in points: Material's, Apple's and WCAG 2.2's. */
const MIN_SIZE = { android: 48, ios: 44, web: 24 };
/** A symbol such as × or an icon font's glyph tells a screen reader nothing. */
const WORDS = /[\p{L}\p{N}]/u;

export async function checkAccessibility(context: ToolContext, minSize?: number): Promise<AccessibilityCheck> {
  const { call, callId: id, caller } = context;
  const app = context.app();
  const { elements, route, notes } = await readScreen(app, call);
  const platform = app.device?.platform ?? app.runtime?.identity.platform ?? 'android';
  const least = minSize ?? MIN_SIZE[platform];
  const controls = elements.filter((element) => isControl(element) && element.touchAt);
  const { runtime } = app;
  const screen = app.can('screen');
  const known =
    screen && platform !== 'web' ? await screen.ask('describeControls', [controls.map(({ key }) => key)], call) : [];

  const findings: AccessibilityFinding[] = [];
  for (const element of controls) {
    const { kind, label, aliases = [], frame, testID, native } = element;
    const details = known.find(({ key }) => key === element.key);
    const [width, height] = [
      Math.round(frame.width + (details?.slop.width ?? 0)),
      Math.round(frame.height + (details?.slop.height ?? 0)),
    ];
    const problems = [
      !details?.hasLabel &&
        !details?.isHidden &&
        !WORDS.test(label + aliases.join('')) &&
        'has no label for screen readers',
      // The system decides the size of its own controls.
      kind !== 'switch' &&
        !native &&
        Math.min(width, height) < least &&
        `is ${width}x${height} to the touch, under ${least}x${least}`,
    ].filter((problem) => problem !== false);
    if (!problems.length) continue;
    const sources = runtime && details ? await sourcePlacesOf(details.stacks, runtime, call) : [];
    const places = [...new Set(sources.flatMap((source) => (source && !source.isLibrary ? source.place : [])))];
    findings.push({
      element: nameElement(element, context) + (testID ? ` #${word(testID)}` : ''),
      problem: problems.join(', and '),
      place: places.slice(0, 2).join(' < ') || undefined,
    });
  }

  const title = route?.path.at(-1) ?? app.deviceName;
  const unchecked = elements.filter(isControl).length - controls.length;
  const status = findings.length ? 'failed' : 'passed';
  return {
    unchecked,
    notes,
    report: {
      kind: 'accessibility',
      app: app.id,
      id,
      callerId: caller.id,
      title,
      time: Date.now(),
      status,
      controls: controls.length,
      findings,
    },
  };
}
