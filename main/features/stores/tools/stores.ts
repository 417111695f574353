import { z } from 'zod';
import type { PathStep, StoreKind, StoreSummary } from '../../../../shared/probe/stores.ts';
import { AppRun } from '../../../apps/app-run.ts';
import { parsePath } from '../../../base/value-path.ts';
import { Action } from '../../../apps/action.ts';
import { presentReceipt } from '../../../apps/receipt.ts';
import { describeError, ToolError } from '../../../base/errors.ts';
import { recordFault } from '../../../base/faults.ts';
import { plural, quote } from '../../../base/text.ts';
import { badArguments } from '../../../calls/arguments.ts';
import { defineTool, type ToolContext } from '../services.ts';
import { device, size } from '../../../calls/common-arguments.ts';
import { budgetFor, needSelected, showSelected, type Selected } from '../selection.ts';
import { asPlainCall } from '../../../calls/flow-steps.ts';
import { after, plain } from '../../../../shared/phrases.ts';

const MAX_BATCH = 1000;
const STATE_CHARS = 19_500;
const RETURNED_CHARS = 4000;

const storeIndex = z.int().min(0).optional();

export const storeLine = ({ index, kind, name, foundIn }: StoreSummary): string =>
  `${index} ${name === kind ? kind : `${name} (${kind})`} from ${foundIn}`;

/** The store that was named, or else the first of `kinds`. */
async function pickStore(
  wanted: { store?: string; storeIndex?: number },
  kinds: StoreKind[] | undefined,
  { app, call }: ToolContext,
) {
  const run = new AppRun(app());
  const stores = await run.ask('listStores', [], call);
  const name = wanted.store?.trim().toLowerCase();
  const exact = stores.filter((store) => store.name.toLowerCase() === name);
  const named = (
    exact.length ? exact : stores.filter((store) => !name || `${store.name} ${store.kind}`.toLowerCase().includes(name))
  ).filter(({ index, kind }) => (wanted.storeIndex ?? index) === index && (kinds?.includes(kind) ?? true));
  const [store] = named;
  const all = stores.length ? `The stores are: ${stores.map(storeLine).join('; ')}.` : '';
  if (!store)
    throw new ToolError(
      'no_store',
      `No ${kinds ? `${kinds.join(' or ')} ` : ''}store ${stores.length ? 'matches' : 'was found'}. ${all}`.trim(),
      {
        hint: stores.length
          ? 'Choose with store or storeIndex.'
          : 'A store is found once a provider holds it or a file that has run exports it.',
      },
    );
  // Reading the first is harmless, and so is Redux's custom of one store. Writing to a guess is not.
  if (named.length > 1 && (name || store.kind !== 'redux') && (name || kinds))
    throw new ToolError('ambiguous_store', `Several stores match. ${all}`, { hint: 'Choose with storeIndex.' });
  return { run, store, others: stores.filter((other) => other !== store) };
}

async function readStore(
  { run, store }: { run: AppRun; store: StoreSummary },
  path: PathStep[],
  maxChars: number,
  { call, vault }: ToolContext,
): Promise<Selected> {
  const selection = await run.ask('readStore', [store.index, path, budgetFor(maxChars)], call);
  return needSelected(selection, store.name, path, vault);
}

export const reduxGetState = defineTool({
  name: 'redux_get_state',
  group: 'state',
  description: 'Read a store as JSON: Redux, Zustand, TanStack Query, Apollo, AsyncStorage or MMKV.',
  effect: 'read',
  listed: true,
  input: z.strictObject({
    path: z.string().max(1000).optional().describe('e.g. cart.items[*].id'),
    query: z.string().max(1000).optional().describe('Continues path'),
    store: z.string().optional().describe('Name or kind; default: the first'),
    storeIndex,
    maxResultLength: size.optional(),
    device,
  }),
  phrase: ({ path }) => ['Read the store', after('at', plain(path))],
  async run(input, context) {
    const path = [...parsePath(input.path), ...parsePath(input.query)];
    const { run, store, others } = await pickStore(input, undefined, context);
    const selected = await readStore({ run, store }, path, input.maxResultLength ?? STATE_CHARS, context);
    return { ...selected, path, store, others };
  },
  present({ path, store, others, ...selected }, input, { vault }) {
    const result = showSelected(selected, input.maxResultLength ?? STATE_CHARS, vault);
    const wasChosen = input.store !== undefined || input.storeIndex !== undefined;
    if (wasChosen || path.length || !others.length) return result;
    return {
      ...result,
      text: `${result.text}\nnote This is store ${storeLine(store)}. Also: ${others.map(storeLine).join('; ')}.`,
    };
  },
});

const reduxAction = z.record(z.string(), z.unknown());

export const reduxDispatch = defineTool({
  name: 'redux_dispatch',
  group: 'state',
  description: 'Dispatch a Redux action, or a list in order, and report what followed.',
  effect: 'act',
  listed: true,
  input: z.strictObject({
    action: z.union([reduxAction, z.array(reduxAction).min(1).max(MAX_BATCH)]),
    returnPath: z.string().max(1000).optional().describe('State to return afterwards'),
    storeIndex,
    device,
  }),
  phrase: ({ action }) => ['Dispatch', plain((action as { type?: unknown } | undefined)?.type ?? action)],
  async run(input, context) {
    const { app, vault, call } = context;
    const actions = [input.action].flat();
    const untyped = actions.findIndex(({ type }) => typeof type !== 'string' || !type);
    if (untyped >= 0)
      throw badArguments(
        `Action ${untyped} has no type, so none was dispatched.`,
        'Give each one like {"type": "cart/emptied"}.',
      );
    const path = parsePath(input.returnPath);
    const { run, store } = await pickStore(input, ['redux'], context);
    const action = await Action.begin(app(), { vault }, call, { run });
    const { changed, thrown } = (await action.perform('dispatchActions', store.index, actions)) ?? {};
    const receipt = await action.settle();
    // The Redux actions have run, so a wrong path must not read as a failed dispatch.
    const returned =
      input.returnPath === undefined
        ? undefined
        : await readStore({ run, store }, path, RETURNED_CHARS, context).catch((error: unknown) => {
            if (!(error instanceof ToolError)) recordFault(error);
            return { error };
          });
    return { types: actions.map(({ type }) => String(type)), changed, thrown, receipt, returned };
  },
  present({ types, changed, thrown, receipt, returned }, { returnPath }, { vault }) {
    const count = plural(types.length, 'action');
    const sent = thrown
      ? `action ${thrown.at} (${types[thrown.at]}) threw ${quote(thrown.message)}; ${thrown.at} before it went through and none after`
      : `dispatched ${count}`;
    const effect = changed?.length ? `${changed.join(', ')} changed` : 'the state did not change';
    const headline = changed ? `${sent}: ${effect}` : `sent ${count}, whose effect could not be read`;
    const more: string[] = [];
    if (returned && 'error' in returned) more.push(`note returnPath: ${describeError(returned.error)}`);
    else if (returned) more.push(`${returnPath || 'state'} = ${showSelected(returned, RETURNED_CHARS, vault).text}`);
    return { ...presentReceipt(headline, receipt, { vault }, { more }), errorCode: thrown && 'threw' };
  },
});

export const writeStorage = defineTool({
  name: 'write_storage',
  group: 'state',
  description: 'Set or remove one key of AsyncStorage or MMKV, and read it back. redux_get_state reads them.',
  effect: 'change',
  destructive: true,
  withheld: ['value'],
  input: z.strictObject({
    key: z.string().min(1),
    value: z
      .union([
        z.string(),
        z.number(),
        z.boolean(),
        z.record(z.string(), z.unknown()),
        z.array(z.record(z.string(), z.unknown())),
      ])
      .optional()
      .describe('An object or list is stored as JSON'),
    remove: z.boolean().default(false),
    store: z.string().optional().describe('Name or kind; needed when there are several'),
    storeIndex,
    device,
  }),
  record: asPlainCall,
  async run({ key, value, remove, ...wanted }, context) {
    if (remove === (value !== undefined))
      throw badArguments('write_storage needs one thing to do.', 'Give value, or remove: true.');
    const { run, store } = await pickStore(wanted, ['async-storage', 'mmkv'], context);
    const stored = typeof value === 'object' ? JSON.stringify(value) : (value ?? null);
    if (!(await run.ask('writeStorage', [store.index, key, stored], context.call)))
      throw new ToolError(
        'not_written',
        `${store.name} took the change to ${quote(key)} but reads back something else.`,
        {
          hint: 'Read it with redux_get_state; the app may be writing the same key.',
        },
      );
    return { store };
  },
  present: ({ store }, { key, remove }) =>
    `${remove ? 'removed' : 'set'} ${quote(key)} in ${store.name}, and read it back. An app that has already read the key may need reload_app.`,
});
