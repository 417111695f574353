import type { PathStep } from '../../shared/probe/stores.ts';
import { ToolError } from './errors.ts';
import { quote } from './text.ts';

const STEP = /\.?(?:\[\s*(?:"((?:[^"\\]|\\.)*)"|'((?:[^'\\]|\\.)*)'|([^\]"']*))\s*\]|([^.[\]]+))/y;

/** `items[0].id`, `errors[*].message` or `byId["a.b"]`, with or without a leading `$.`. */
export function parsePath(text = ''): PathStep[] {
  const path = text.trim().replace(/^\$(?=$|[.[])/, '');
  const step = new RegExp(STEP);
  const steps: PathStep[] = [];
  while (step.lastIndex < path.length) {
    const at = step.lastIndex;
    const match = step.exec(path);
    if (!match)
      throw new ToolError('bad_arguments', `The path ${quote(text)} cannot be read from ${quote(path.slice(at))} on.`, {
        hint: 'Write it like items[0].id, errors[*].message or byId["a.b"].',
      });
    const [, double, single, bracketed, bare] = match;
    const word = (bracketed ?? bare)?.trim();
    steps.push(
      word === undefined ? (double ?? single ?? '').replace(/\\(.)/g, '$1') : word === '*' || word === '' ? null : word,
    );
  }
  return steps;
}

export const printPath = (steps: PathStep[]): string =>
  steps
    .map((step, at) => {
      if (step === null || /^-?\d+$/.test(step)) return `[${step ?? '*'}]`;
      return /^[\w$]+$/.test(step) ? `${at ? '.' : ''}${step}` : `[${quote(step)}]`;
    })
    .join('');
