import type { PathStep, Selection } from '../../../shared/probe/stores.ts';
import { printPath } from '../../base/value-path.ts';
import { ToolError } from '../../base/errors.ts';
import { cut, nearest, quote } from '../../base/text.ts';
import type { ToolResult } from '../../calls/tool.ts';
import type { Vault } from '../../vault/vault.ts';

const MAX_LISTED_KEYS = 30;
/** Room for the marks of cuts and for the keys that are named past the budget. */
const OVERRUN_CHARS = 1500;

/** What the app is asked for, so that the result still fits in `maxChars` as whole JSON. */
export const budgetFor = (maxChars: number): number => Math.max(maxChars - OVERRUN_CHARS, Math.ceil(maxChars / 2));

/** A part of an app's state, with its credentials masked. */
export interface Selected {
  value: unknown;
  /** Some of it did not fit, and is marked as cut. */
  isCut: boolean;
}

/** Fails for a path that is not there. `root` names what the path starts from. */
export function needSelected(selection: Selection, root: string, path: PathStep[], vault: Vault): Selected {
  if ('missingAt' in selection) {
    const { missingAt, keys, found } = selection;
    const wanted = path[missingAt] ?? '*';
    const near = nearest(wanted, keys, MAX_LISTED_KEYS);
    const there = keys.length
      ? `It has ${near.join(', ')}${keys.length > near.length ? ' and more' : ''}.`
      : `It is ${found}.`;
    throw new ToolError(
      'unknown_path',
      `${printPath(path.slice(0, missingAt)) || root} has no ${quote(wanted)}. ${there}`,
      {
        hint: near[0] ? `Try ${printPath([...path.slice(0, missingAt), near[0]])}.` : 'Shorten the path.',
      },
    );
  }
  // A part is redacted under its key and its owner's, which may be all that marks it as a credential.
  const steps = path.slice(-2);
  const wrapped = steps.reduceRight<unknown>(
    (inner, step) => (typeof step === 'string' && !/^\d+$/.test(step) ? { [step]: inner } : [inner]),
    selection.data,
  );
  const value = steps.reduce((outer) => Object.values(outer as object)[0], vault.redactData(wrapped));
  return { value, isCut: selection.isCut };
}

export function showSelected({ value, isCut }: Selected, maxChars: number, vault: Vault): ToolResult {
  const text = cut(vault.redact(JSON.stringify(value) ?? 'undefined'), maxChars, 'raise maxResultLength');
  const note = isCut ? '\nnote Parts marked … are cut: give a longer path, or raise maxResultLength.' : '';
  return { text: text + note, maxChars: maxChars + 500 };
}
