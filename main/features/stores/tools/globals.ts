import { z } from 'zod';
import { offMargin } from '../../../base/text.ts';
import { parsePath } from '../../../base/value-path.ts';
import { defineTool } from '../services.ts';
import { device, size } from '../../../calls/common-arguments.ts';
import { budgetFor, needSelected, showSelected } from '../selection.ts';
import { storeLine } from './stores.ts';

const GLOBAL_OBJECT_NAMES = ['globalThis', 'global', 'window'];

export const listDebugGlobals = defineTool({
  name: 'list_debug_globals',
  group: 'state',
  description: "The app's stores, and the globals that it or its libraries added.",
  effect: 'read',
  input: z.strictObject({ device }),
  async run(_input, { app, call }) {
    const runtime = app().need('stores');
    const [stores, globals] = await Promise.all([
      runtime.ask('listStores', [], call),
      runtime.ask('listGlobals', [], call),
    ]);
    return { stores, globals };
  },
  present({ stores, globals }) {
    return [
      stores.length ? 'stores (redux_get_state {storeIndex}):' : 'no store was found',
      ...stores.map((store) => `  ${storeLine(store)}`),
      globals.length ? 'globals (inspect_global):' : 'no globals were added',
      ...globals.map(({ name, what }) => `  ${name} ${what}`),
    ]
      .map(offMargin)
      .join('\n');
  },
});

export const inspectGlobal = defineTool({
  name: 'inspect_global',
  group: 'state',
  description: 'Read a global as JSON. Nothing is called, and only getters that the path names are run.',
  effect: 'read',
  input: z.strictObject({
    objectName: z.string().min(1).max(1000).describe('A name or a dotted path'),
    query: z.string().max(1000).optional().describe('A path into it, e.g. items[*].id'),
    maxResultLength: size.default(19_500),
    device,
  }),
  async run({ objectName, query, maxResultLength }, { app, vault, call }) {
    const named = parsePath(objectName);
    const path = [...named.slice(GLOBAL_OBJECT_NAMES.includes(named[0] ?? '') ? 1 : 0), ...parsePath(query)];
    const selection = await app()
      .need('stores')
      .ask('readGlobal', [path, budgetFor(maxResultLength)], call);
    return needSelected(selection, 'The global object', path, vault);
  },
  present: (selected, { maxResultLength }, { vault }) => showSelected(selected, maxResultLength, vault),
});
