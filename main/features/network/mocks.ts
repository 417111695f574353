import { EventEmitter } from 'node:events';
import {
  describeCondition,
  isActive,
  stopsRequests,
  type DeviceMocks,
  type MockRule,
  type NetworkCondition,
} from '../../../shared/network/mock.ts';
import type { ArmedRule } from '../../../shared/probe/network.ts';
import { Call } from '../../base/call.ts';
import { isTransient, ToolError } from '../../base/errors.ts';
import { ignoring } from '../../base/faults.ts';
import { KeyedQueue } from '../../base/queue.ts';
import type { App } from '../../apps/app.ts';
import type { Apps } from '../../apps/apps.ts';
import { Misses, SWEEP } from './misses.ts';
import { checkMock, prepare, type MockInput } from './mock-spec.ts';

const MAX_RULES = 200;
const LIFT_TIMEOUT_MS = 5000;

/** Such an app runs on, and rules cannot be given to it. */
export const isOutOfReach = ({ runtime }: App): boolean =>
  runtime?.state === 'released' || runtime?.state === 'yielded';

type Change = Partial<DeviceMocks>;

/**
 * Every device's mock rules and network condition. A change resolves once the device's live apps have it. If they cannot
 * be given it, that change alone is undone. A removal always stands, and is delivered when the app can be reached again.
 */
export class Mocks extends EventEmitter<{ changed: [] }> {
  readonly misses = new Misses();
  readonly #byDevice = new Map<string, DeviceMocks>();
  /** Tells an app when a rule's count starts afresh. */
  readonly #revisions = new WeakMap<MockRule, number>();
  /** Changes that overwrite something take turns on a device, so that none starts from a value that may yet be undone. */
  readonly #turns = new KeyedQueue();
  #revision = 0;
  #made = 0;

  constructor(private readonly apps: Apps) {
    super();
    this.setMaxListeners(0);
  }

  /** The live state, with hit counts. */
  of(app: App): Readonly<DeviceMocks> {
    return this.#byDevice.get(this.#keyOf(app)) ?? { rules: [] };
  }

  /** Adds all the rules or none. `first` puts them ahead of those already there, and the rules in `replacing` go. */
  async add(
    app: App,
    inputs: (MockInput & { enabled?: boolean })[],
    author: string,
    call: Call,
    { first = false, replacing = [] }: { first?: boolean; replacing?: MockRule[] } = {},
  ): Promise<MockRule[]> {
    this.#needMockable(app);
    const checked = inputs.map((input) => ({ spec: checkMock(input), enabled: input.enabled ?? true }));
    const { rules } = this.of(app);
    if (rules.length + inputs.length > MAX_RULES)
      throw new ToolError('too_many_mocks', `A device holds at most ${MAX_RULES} mocks.`, {
        hint: 'Remove some, or clear them.',
      });
    const added = checked.map((rule) => ({ id: `m${++this.#made}`, ...rule, hits: 0, author }));
    const kept = rules.filter((rule) => !replacing.includes(rule));
    await this.#change(app, { rules: first ? [...added, ...kept] : [...kept, ...added] }, call, (now) => {
      const left = now.rules.filter(({ id }) => !added.some((rule) => rule.id === id));
      // If another call has cleared the new rules, it would have cleared those that they replaced too.
      if (left.length < now.rules.length) for (const rule of replacing) left.splice(rules.indexOf(rule), 0, rule);
      return { rules: left };
    });
    return added;
  }

  /** Changes some rules of one device, all or none, and returns them as they now are. A new `spec` starts the count afresh. */
  async edit(
    ids: string[],
    { spec, enabled }: { spec?: MockInput; enabled?: boolean },
    call: Call,
  ): Promise<MockRule[]> {
    const { app } = this.find(ids[0] ?? '');
    if (enabled) this.#needMockable(app);
    using _turn = await this.#turns.enter(this.#keyOf(app), call);
    const before = ids.map((id) => this.find(id).rule);
    const fresh = spec && { spec: checkMock(spec), hits: 0 };
    const edited = before.map((rule) => ({ ...rule, enabled: enabled ?? rule.enabled, ...fresh }));
    const rules = this.of(app).rules.map((rule) => edited[before.indexOf(rule)] ?? rule);
    await this.#change(app, { rules }, call, (now) => ({
      rules: now.rules.map((rule) => {
        const original = before[edited.indexOf(rule)];
        return original ? { ...original, hits: fresh ? original.hits : rule.hits } : rule;
      }),
    }));
    return edited;
  }

  /** Returns those of the rules that were there. */
  async remove(app: App, ids: string[], call: Call): Promise<MockRule[]> {
    const { rules } = this.of(app);
    const removed = rules.filter(({ id }) => ids.includes(id));
    if (removed.length) await this.#force(app, { rules: rules.filter((rule) => !removed.includes(rule)) }, call);
    return removed;
  }

  async setCondition(app: App, condition: NetworkCondition | undefined, call: Call): Promise<void> {
    if (!condition) return this.#force(app, { condition }, call);
    this.#needMockable(app);
    using _turn = await this.#turns.enter(this.#keyOf(app), call);
    const before = this.of(app).condition;
    await this.#change(app, { condition }, call, (now) => (now.condition === condition ? { condition: before } : {}));
  }

  /** Fails every write that no rule answers, until the result is disposed. */
  async blockWrites(app: App, call: Call): Promise<AsyncDisposable> {
    this.#needMockable(app);
    if (this.of(app).blocksWrites)
      throw new ToolError('already_running', `Another sweep is running on ${app.deviceName}.`, {
        hint: 'Wait for it, or name another device.',
      });
    await this.#change(app, { blocksWrites: true }, call, () => ({ blocksWrites: undefined }));
    return {
      [Symbol.asyncDispose]: async () => {
        using lifting = new Call(LIFT_TIMEOUT_MS);
        await this.#force(app, { blocksWrites: undefined }, lifting);
      },
    };
  }

  /** For an app that has been let go: switches off its device's rules and condition, unless another app there has them. Returns their names. */
  endFor(app: App): string[] {
    if (this.#onDevice(app).some((other) => other.can('network')?.mocking)) return [];
    const ended = this.inForce(app).filter((name) => name !== SWEEP);
    const rules = this.of(app).rules.map((rule) => (isActive(rule) ? { ...rule, enabled: false } : rule));
    if (ended.length) this.#put(app, { rules, condition: undefined });
    return ended;
  }

  /** The names of all that alters the device's traffic now: ids of rules, a condition's mode, and `SWEEP`. */
  inForce(app: App): string[] {
    const { rules, condition, blocksWrites } = this.of(app);
    return [...rules.filter(isActive).map(({ id }) => id), condition?.mode ?? [], blocksWrites ? SWEEP : []].flat();
  }

  /** Those of `inForce` that keep requests from the server. */
  guards(app: App): string[] {
    const passing = this.of(app).rules.filter(({ spec }) => !stopsRequests(spec));
    return this.inForce(app).filter((name) => name !== 'slow' && !passing.some(({ id }) => id === name));
  }

  snapshot(app: App): DeviceMocks {
    return structuredClone(this.of(app));
  }

  /** Always takes effect in the engine, even when `call` has ended. */
  restore(app: App, snapshot: DeviceMocks, call: Call): Promise<void> {
    return this.#force(app, { condition: undefined, ...structuredClone(snapshot) }, call);
  }

  find(id: string): { app: App; rule: MockRule } {
    for (const app of this.apps.list().sort((a, b) => Number(b.isLive) - Number(a.isLive))) {
      const rule = this.of(app).rules.find((known) => known.id === id.trim());
      if (rule) return { app, rule };
    }
    throw new ToolError('unknown_id', `There is no mock ${id}.`, { hint: 'network_mock {action: "list"} names them.' });
  }

  countHit(app: App, id: string): void {
    const rule = this.of(app).rules.find((known) => known.id === id);
    if (!rule) return;
    rule.hits++;
    this.emit('changed');
    if (!isActive(rule)) this.apps.noticesChanged();
  }

  armed(app: App): ArmedRule[] {
    return this.of(app)
      .rules.filter(isActive)
      .map((rule) => {
        if (!this.#revisions.has(rule)) this.#revisions.set(rule, ++this.#revision);
        const { id, spec, hits } = rule;
        return { id, key: `${id}.${this.#revisions.get(rule)}`, spec, hits, ...prepare(spec) };
      });
  }

  /** The standing warning for an app whose traffic is altered. */
  notice(app: App): string | undefined {
    const { rules, condition, blocksWrites } = this.of(app);
    const ids = rules.filter(isActive).map(({ id }) => id);
    const named = ids.length > 6 ? `${ids.length} rules` : ids.join(', ');
    const parts = [
      ids.length && `mocks active: ${named}`,
      blocksWrites && 'a sweep blocks writes',
      condition && `network is simulated as ${describeCondition(condition)}`,
    ];
    const notice = parts.filter(Boolean).join('; ') || undefined;
    return notice && app.runtime && !app.isLive ? `${notice}; in force only once the app is attached again` : notice;
  }

  /** Rules made before an app was paired move to its device. */
  #keyOf({ id, deviceId = id }: App): string {
    const early = deviceId === id ? undefined : this.#byDevice.get(id);
    if (early) {
      const known = this.#byDevice.get(deviceId);
      this.#byDevice.set(deviceId, {
        rules: [...(known?.rules ?? []), ...early.rules],
        condition: early.condition ?? known?.condition,
      });
      this.#byDevice.delete(id);
    }
    return deviceId;
  }

  #needMockable(app: App): void {
    const { runtime, label } = app;
    if (isOutOfReach(app)) app.needRuntime();
    if (runtime && !runtime.capabilities.network?.mocking)
      throw new ToolError(
        'unsupported',
        `Mocking is not possible in ${label}: a ${runtime.identity.kind} app's requests can be read, but not intercepted.`,
        { hint: 'Point the app at a stub server instead.' },
      );
  }

  #put(app: App, change: Change): void {
    this.#byDevice.set(this.#keyOf(app), { ...this.of(app), ...change });
    this.emit('changed');
    this.apps.noticesChanged();
  }

  #onDevice(app: App): App[] {
    return this.apps.list().filter((other) => this.#keyOf(other) === this.#keyOf(app));
  }

  async #deliver(app: App, call: Call): Promise<void> {
    await Promise.all(
      this.#onDevice(app).map(async ({ runtime }) => runtime?.capabilities.network?.mocking?.deliver(call)),
    );
  }

  /** `undo` is given the state at the failure, which other calls may have changed meanwhile. */
  async #change(app: App, change: Change, call: Call, undo: (now: DeviceMocks) => Change): Promise<void> {
    call.signal.throwIfAborted();
    this.#put(app, change);
    try {
      await call.race(this.#deliver(app, call));
    } catch (error) {
      this.#put(app, undo(this.of(app)));
      throw error;
    }
  }

  /** A change that stands whether or not the apps can be given it now. */
  async #force(app: App, change: Change, call: Call): Promise<void> {
    this.#put(app, change);
    await this.#deliver(app, call).catch(ignoring(isTransient));
  }
}
