// The verdict on a stroke after which the app is not there to show an effect.
import type { Evidence, Worded } from './gesture.ts';

export type Absence =
  { finding: 'appGone'; inFront?: string } | { finding: 'foregroundLost'; inFront: string } | { finding: 'unread' };

export function judgeAbsence({ after, ended, newForeground: inFront }: Evidence): Absence | undefined {
  if (ended === 'gone') return { finding: 'appGone', inFront };
  if (inFront) return { finding: 'foregroundLost', inFront };
  return after ? undefined : { finding: 'unread' };
}

export function wordAbsence(done: string, absence: Absence): Worded {
  if (absence.finding === 'unread') return { headline: `${done}: its effect could not be read` };
  const { inFront } = absence;
  if (absence.finding === 'appGone')
    return {
      headline: `${done}: the app went away${inFront ? `, and ${inFront} is now in front` : ''}`,
      errorCode: inFront ? 'foreground_lost' : 'app_gone',
      hint: 'If it crashed, get_logs has the cause. manage_device {action: "launch"} brings the app back.',
    };
  return {
    headline: `${done}: foregroundLost, ${inFront} is now in front`,
    errorCode: 'foreground_lost',
    hint: 'If the system took the gesture, keep further from the edge. manage_device {action: "launch"} brings the app back.',
  };
}
