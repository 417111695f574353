import { StandIns } from '../../../../shared/network/stand-ins.ts';
import { literal, step } from '../../../calls/flow-steps.ts';
import type { MockRule } from '../commands/calls.ts';
import { mapStrings } from '../format/expressions.ts';
import type { Draft } from '../format/write.ts';

/** The steps whose texts are patterns for what the screen shows. */
const LOOKS = /^(tapOn|doubleTapOn|longPressOn|assertVisible|extendedWaitUntil|scrollUntilVisible|swipe)$/;

const isLoneWord = (value: string) => /^(\p{L}+|-?[\d.]{1,9})$/u.test(value);
/** As `appearedText` writes a pattern. */
const withOpenNumbers = (value: string) => literal(value).replace(/\d+/g, '\\d+');

/** `pairs` are values and their stand-ins, longest first. */
function replaceIn(text: string, pairs: [string, string][], isPattern: boolean): string {
  const found = new Map<string, string>();
  for (const [value, standIn] of pairs)
    for (const spell of isPattern ? [literal, withOpenNumbers] : [String]) {
      const sought = spell(value);
      if (!text.includes(sought) || !/[\p{L}\d]/u.test(sought.replaceAll('\\d', ''))) continue;
      if (text === sought) return spell(standIn);
      // "Mark" in "Mark as read" may be the person or the app's own word. An open pattern fits both.
      if (!isLoneWord(value)) found.set(sought, spell(standIn));
      else if (isPattern && value.length > 1) found.set(sought, '.+');
    }
  if (!found.size) return text;
  const alone = new RegExp(`(?<![\\p{L}\\d])(?:${[...found.keys()].map(literal).join('|')})(?![\\p{L}\\d])`, 'gu');
  return text.replace(alone, (sought) => found.get(sought) ?? sought);
}

/** Puts stand-ins for personal data into recorded responses, and into the steps that type it or look for it. */
export function withStandIns(rules: MockRule[], steps: Draft[]): { rules: MockRule[]; steps: Draft[]; count: number } {
  const textsOf = ({ url, body }: MockRule) => [url, body].filter((text) => typeof text === 'string');
  const standIns = new StandIns(rules.flatMap(textsOf));
  const { pairs } = standIns;
  const replace = <Value>(value: Value) => (typeof value === 'string' ? standIns.replace(value) : value);
  return {
    rules: rules.map((rule) => ({ ...rule, url: replace(rule.url), body: replace(rule.body) })),
    steps: steps.map(({ command, input }) => {
      const isPattern = LOOKS.test(command);
      if (!isPattern && !['inputText', 'openLink', 'call'].includes(command)) return step(command, input);
      const change = (text: string) => replaceIn(text, pairs, isPattern);
      return step(command, mapStrings(input, change));
    }),
    count: pairs.length,
  };
}
