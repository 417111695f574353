import type { AccessibilityFinding, AccessibilityReport } from '../../../../shared/dashboard/flows.ts';
import { isControl, nameElement } from '../../../apps/screen/format.ts';
import { readScreen } from '../../../apps/screen/screen.ts';
import { plural } from '../../../base/text.ts';
import type { ToolContext } from '../services.ts';
import { originsOf } from './source.ts';

/** The smallest touch target in points: Material's, Apple's and WCAG 2.2's. */
const MIN_SIZE = { android: 48, ios: 44, web: 24 };
/** A symbol such as × or an icon font's glyph tells a screen reader nothing. */
const WORDS = /[\p{L}\p{N}]/u;

export async function checkAccessibility(
  context: ToolContext,
  minSize?: number,
): Promise<{ report: AccessibilityReport; text: string }> {
  const { call, callId: id, caller } = context;
  const app = context.app();
  const { elements, route, notes } = await readScreen(app, call);
  const platform = app.device?.platform ?? app.runtime?.identity.platform ?? 'android';
  const least = minSize ?? MIN_SIZE[platform];
  const controls = elements.filter((element) => isControl(element) && element.touchAt);
  const { js } = app;
  const known =
    js && platform !== 'web' ? await js.ask('describeControls', [controls.map(({ key }) => key)], call) : [];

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
    const origins = js && details ? await originsOf(details.stacks, js, call) : [];
    const places = [...new Set(origins.flatMap((origin) => (origin && !origin.isLibrary ? origin.place : [])))];
    findings.push({
      element: nameElement(element, context) + (testID ? ` #${testID}` : ''),
      problem: problems.join(', and '),
      place: places.slice(0, 2).join(' < ') || undefined,
    });
  }

  const title = route?.path.at(-1) ?? app.deviceName;
  const offScreen = elements.filter(isControl).length - controls.length;
  const text = [
    `${title}: ${findings.length || 'none'} of ${plural(controls.length, 'control')} ${findings.length === 1 ? 'has' : 'have'} a problem`,
    ...findings.map(({ element, problem, place }) => `${element} ${problem}${place ? `  ${place}` : ''}`),
    ...(offScreen ? [`note ${plural(offScreen, 'control')} off screen or covered, and not checked`] : []),
    ...notes.map((note) => `note ${note}`),
  ].join('\n');
  const status = findings.length ? 'failed' : 'passed';
  return {
    text,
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
