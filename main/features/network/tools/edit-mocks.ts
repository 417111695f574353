import { z } from 'zod';
import type { MockRule } from '../../../../shared/network/mock.ts';
import { plain, quoted } from '../../../../shared/phrases.ts';
import type { App } from '../../../apps/app.ts';
import { badArguments, isRecord } from '../../../calls/arguments.ts';
import { device } from '../../../calls/common-arguments.ts';
import { ruleLine } from '../format.ts';
import { JSON_FIELDS, mockFields } from '../mock-spec.ts';
import type { Mocks } from '../mocks.ts';
import { defineTool } from '../services.ts';

const VERBS = {
  on: { doing: 'Switch on', done: 'Switched on' },
  off: { doing: 'Switch off', done: 'Switched off' },
  replace: { doing: 'Edit', done: 'Changed' },
  prepend: { doing: 'Add', done: 'Added' },
  remove: { doing: 'Remove', done: 'Removed' },
};
const action = z.enum(['on', 'off', 'replace', 'prepend', 'remove']);

/** The rule with this id, which must be on a device of one of `apps`. */
export function findMock(id: string, apps: App[], mocks: Mocks): { app: App; rule: MockRule } {
  const { app, rule } = mocks.find(id);
  if (apps.some((one) => mocks.of(one).rules.includes(rule))) return { app, rule };
  throw badArguments(`${rule.id} is a mock of ${app.label}.`, 'Name that device, or none.');
}

export const editMocks = defineTool({
  name: 'edit_mocks',
  group: 'network',
  description:
    "Switch mocks on or off, replace one's rule in its place, add a rule ahead of all others, or remove several mocks.",
  effect: 'change',
  keepsDigits: JSON_FIELDS,
  openWorld: false,
  input: z.strictObject({
    action,
    ids: z.array(z.string()).default([]).describe('The mocks, such as m1. "remove" passes over those that are gone'),
    rule: z.strictObject(mockFields).optional().describe('For "replace" and "prepend": the fields of network_mock'),
    device,
  }),
  phrase({ action: given, ids, rule }) {
    const named = [ids ?? []].flat();
    return [
      VERBS[action.safeParse(given).data ?? 'replace'].doing,
      named.length === 1 || rule ? 'mock' : 'mocks',
      plain(named.map(plain).join(', ')),
      isRecord(rule) && quoted(rule.url ?? rule.operation),
    ];
  },
  async run(input, { app, apps, mocks, caller, call }): Promise<MockRule[]> {
    const { ids, rule } = input;
    if (Boolean(rule) !== (input.action === 'replace' || input.action === 'prepend'))
      throw badArguments(
        `Action "${input.action}" ${rule ? 'takes no' : 'needs a'} \`rule\`.`,
        'Give one for "replace" and "prepend" only.',
      );
    if (rule && input.action === 'prepend') return mocks.add(app(), [rule], caller.name, call, { first: true });
    const chosen = apps.covered(caller, input.device);
    if (input.action === 'remove') return (await Promise.all(chosen.map((one) => mocks.remove(one, ids, call)))).flat();
    if (rule ? ids.length !== 1 : !ids.length)
      throw badArguments(
        `Action "${input.action}" needs ${rule ? 'one id' : 'some ids'} in \`ids\`.`,
        'network_mock {action: "list"} names them.',
      );
    const found = ids.map((id) => findMock(id, chosen, mocks));
    if (new Set(found.map(({ app: owner }) => owner)).size > 1)
      throw badArguments('These mocks belong to different devices.', 'Make one call for each device.');
    return mocks.edit(ids, rule ? { spec: rule } : { enabled: input.action === 'on' }, call);
  },
  present: (rules, input) =>
    rules.map((rule) => `${VERBS[input.action].done} ${ruleLine(rule)}`).join('\n') || 'Removed 0 mocks.',
});
