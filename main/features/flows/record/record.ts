import type { Entry } from '../../../../shared/timeline/entry.ts';
import type { App } from '../../../apps/app.ts';
import { Space } from '../../../apps/screen/space.ts';
import { ToolError } from '../../../base/errors.ts';
import { plural } from '../../../base/text.ts';
import type { ToolContext } from '../services.ts';
import { withoutRealSecrets } from '../../network/made-up.ts';
import { MAESTRO_COMMANDS } from '../commands/index.ts';
import { escapePlaceholders, mapStrings } from '../format/expressions.ts';
import { writeFlow, type Draft } from '../format/write.ts';
import { variableOf } from '../run/secrets.ts';
import { withStandIns } from './personal.ts';
import { recordedMocks } from './responses.ts';
import { isReplayable, joinTyping, toSteps, type Surroundings } from './steps.ts';
import { literal, step } from '../../../calls/flow-steps.ts';

export interface Stretch {
  from?: string;
  to?: string;
  last?: number;
  by: 'anyone' | 'agent' | 'developer';
  name: string;
  mocks: boolean;
  format: 'appglass' | 'maestro';
}

type Sources = Pick<ToolContext, 'timeline' | 'registry' | 'vault' | 'network' | 'call'>;

const MAX_ASSERTED_CHARS = 60;

/** The first text that the last action brought to the screen and no earlier call showed, with its numbers left open. */
function appearedText(calls: Entry<'call'>[]): Draft[] {
  const openNumbers = (text: string) => text.replace(/\d+/g, '\\d+');
  const textsOf = (call?: Entry<'call'>) => call?.facts?.shownTexts ?? [];
  const earlier = new Set(calls.slice(0, -1).flatMap(textsOf).map(openNumbers));
  const text = textsOf(calls.at(-1))
    .filter((each) => !earlier.has(openNumbers(each)))
    .find((each) => each.length <= MAX_ASSERTED_CHARS && !each.includes('[secret:') && /\p{L}/u.test(each));
  return text ? [step('assertVisible', { text: openNumbers(literal(text)) })] : [];
}

/** The calls in the order that they ran. One that a pause held comes after what the developer did meanwhile. */
function callsAsRun(timeline: Sources['timeline']): Entry<'call'>[] {
  const entries = timeline.all();
  return timeline
    .list('call')
    .map((call) => {
      const { time, heldMs } = call;
      const before = heldMs ? entries.findLast((entry) => entry.time < time + heldMs) : undefined;
      return before ? { ...call, seq: before.seq + 0.5 } : call;
    })
    .sort((a, b) => a.seq - b.seq);
}

/** Where the app last restarted, or 0. Each run after the first opens its log with a divider. */
function restartSeq({ id, runtime }: App, timeline: Sources['timeline']): number {
  if (!runtime || runtime.epoch < 2) return 0;
  const opening = timeline.list('log', { app: id }).find(({ epoch }) => epoch === runtime.epoch);
  return opening?.divider ? opening.seq : 0;
}

function chooseCalls(
  { from, to, last, by }: Stretch,
  app: App,
  { timeline, registry }: Sources,
): { calls: Entry<'call'>[]; untilSeq: number } {
  const ran = callsAsRun(timeline);
  const seqOf = (id: string) => {
    const call = ran.find((each) => each.id === id.trim());
    if (call) return call.seq;
    throw new ToolError('unknown_call', `The timeline holds no call ${id}.`, {
      hint: 'Use an id such as c12 from the dashboard, or give last.',
    });
  };
  const all = ran.filter((call) => (call.app ?? app.id) === app.id && isReplayable(call, registry));
  const [first, final] = [from ? seqOf(from) : last || to ? 0 : restartSeq(app, timeline), to ? seqOf(to) : Infinity];
  const calls = all
    .filter(({ seq, caller }) => seq >= first && seq <= final && (by === 'anyone' || caller.role === by))
    .slice(-(last ?? Infinity));
  const end = calls.at(-1);
  if (!end)
    throw new ToolError('nothing_to_record', 'There is no action on this app in that stretch.', {
      hint: 'Drive the app first, or widen the stretch with from or last.',
    });
  return { calls, untilSeq: all.find(({ seq }) => seq > end.seq)?.seq ?? Infinity };
}

/** Turns a stretch of the timeline into a flow. `notes` say what its user must know. */
export async function recordFlow(
  stretch: Stretch,
  app: App,
  context: Sources,
): Promise<{ yaml: string; steps: number; notes: string[] }> {
  const { timeline, registry, vault } = context;
  const { calls, untilSeq } = chooseCalls(stretch, app, context);
  const [first] = calls as [Entry<'call'>];
  const notes: string[] = [];
  const around: Surroundings = {
    size: (await Space.of(app, context.call, { width: 1, height: 1 })).size,
    mocks: new Map(),
  };

  // A stretch that begins with the first action of a run of the app begins, in effect, with its launch.
  const startSeq =
    timeline.list('connection', { app: app.id }).findLast(({ seq, state }) => seq < first.seq && state === 'connecting')
      ?.seq ?? 0;
  const beginsAtLaunch =
    !timeline.evicted('call', startSeq) &&
    !callsAsRun(timeline).some(
      ({ seq, app: id, effect, status, target }) =>
        seq > startSeq && seq < first.seq && id === app.id && effect === 'act' && (status === 'ok' || target),
    );
  const within = <Kind extends 'request' | 'log' | 'route'>(
    kind: Kind,
    after = beginsAtLaunch ? startSeq : first.seq,
    until = untilSeq,
  ) => timeline.list(kind, { after, app: app.id }).filter(({ seq }) => seq < until);

  const recorded = calls.flatMap((call, index) => {
    const args = context.network.writtenMocks.get(call.id)?.args ?? call.args;
    const drafts = toSteps({ ...call, args }, registry, around);
    if (!drafts) notes.push(`${call.tool} (${call.id}) is left out: no selector is sure to find its element again.`);
    if (call.effect !== 'act' || !drafts?.length) return drafts ?? [];
    const route = call.facts?.changedRoute ? within('route', call.seq, calls[index + 1]?.seq).at(-1)?.path : undefined;
    const isLastAction = !calls.slice(index + 1).some(({ effect }) => effect === 'act');
    return [
      ...drafts,
      ...(route ? [step('assertRoute', { name: route.join(' > ') })] : []),
      ...(isLastAction ? appearedText(calls.slice(0, index + 1)) : []),
    ];
  });
  // The recorded responses include those that mocks gave, and clearMocks would remove them all.
  const isMocking = ({ command }: Draft) => command === 'mock' || command === 'clearMocks';
  let steps = joinTyping(recorded).filter((each) => !(stretch.mocks && isMocking(each)));
  if (steps[0]?.command !== 'launchApp') {
    if (beginsAtLaunch) steps.unshift(step('launchApp'));
    else notes.push('It begins on the screen that the app showed then, and not with a launch.');
  }
  if (app.runtime && !within('log').some(({ level }) => level === 'error')) steps.push(step('assertNoErrors'));
  if (stretch.mocks) {
    const { rules, missing } = recordedMocks(within('request'));
    const safe = withStandIns(rules, steps);
    steps = [...safe.rules.map((rule) => step('mock', vault.redactData(rule))), ...safe.steps];
    if (safe.count) notes.push('Personal data, such as names and addresses, is replaced with stand-ins.');
    if (missing.length) notes.push(`No mock for ${missing.join(', ')}: the answer was binary, cut or unfinished.`);
  }

  const isPlain = stretch.format === 'maestro';
  const leftOut = isPlain
    ? steps.filter(({ command }) => !MAESTRO_COMMANDS.has(command) && command !== 'inputFromVault')
    : [];
  if (leftOut.length)
    notes.push(
      `Left out for Maestro: ${plural(leftOut.length, 'step')} (${[...new Set(leftOut.map(({ command }) => command))].join(', ')}).`,
    );
  const secrets = new Set(
    steps.flatMap(({ command, input }) => (command === 'inputFromVault' ? variableOf(String(input.name)) : [])),
  );
  const variables = [...secrets].map((name) => (isPlain ? name : `APPGLASS_SECRET_${name}`)).join(', ');
  if (variables)
    notes.push(
      `Secrets are stored by name. ${isPlain ? `Give Maestro ${variables} with -e` : `After a restart or in CI, set ${variables}`}.`,
    );
  const { appName, origin } = app.runtime?.identity ?? {};
  const where = app.device?.platform === 'web' ? { url: origin } : { appId: appName };
  const escaped = steps.map(({ command, input }) => {
    const isMasked = command === 'mock';
    const written = isMasked ? withoutRealSecrets(input, context) : input;
    return { ...step(command, mapStrings(written, escapePlaceholders)), isMasked };
  });
  return {
    yaml: writeFlow({ ...where, name: stretch.name, steps: escaped }, vault, isPlain),
    steps: steps.length - leftOut.length,
    notes,
  };
}
