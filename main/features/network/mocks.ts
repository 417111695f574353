import { EventEmitter } from 'node:events';
import {
  describeCondition,
  isActive,
  type DeviceMocks,
  type MockRule,
  type NetworkCondition,
} from '../../../shared/network/mock.ts';
import type { ArmedRule } from '../../../shared/probe/network.ts';
import type { Call } from '../../base/call.ts';
import { ToolError } from '../../base/errors.ts';
import { JsRuntime } from '../../runtimes/js/js-runtime.ts';
import type { App } from '../../apps/app.ts';
import type { Apps } from '../../apps/apps.ts';
import { parsePath } from '../../base/value-path.ts';
import { checkMock, pathsOf, type MockInput } from './mock-spec.ts';

const MAX_RULES = 200;

/** Every device's mock rules and network condition. A change resolves once the device's live apps have it, and is undone if they cannot. */
export class Mocks extends EventEmitter<{ changed: [] }> {
  readonly #byDevice = new Map<string, DeviceMocks>();
  /** Tells an app when a rule's count starts afresh. */
  readonly #revisions = new WeakMap<MockRule, number>();
  #revision = 0;
  #made = 0;

  constructor(
    private readonly apps: Apps,
    private readonly deliver: (app: App, call: Call) => Promise<void>,
  ) {
    super();
    this.setMaxListeners(0);
  }

  /** The live state, with hit counts. */
  of(app: App): Readonly<DeviceMocks> {
    return this.#byDevice.get(this.#keyOf(app)) ?? { rules: [] };
  }

  /** Adds all the rules or none. `first` puts them ahead of those already there. */
  async add(
    app: App,
    inputs: (MockInput & { enabled?: boolean })[],
    author: string,
    call: Call,
    { first = false } = {},
  ): Promise<MockRule[]> {
    this.#needMockable(app);
    const checked = inputs.map((input) => ({ spec: checkMock(input), enabled: input.enabled ?? true }));
    const { rules } = this.of(app);
    if (rules.length + inputs.length > MAX_RULES)
      throw new ToolError('too_many_mocks', `A device holds at most ${MAX_RULES} mocks.`, {
        hint: 'Remove some, or clear them.',
      });
    const added = checked.map((rule) => ({ id: `m${++this.#made}`, ...rule, hits: 0, author }));
    await this.#change(app, { rules: first ? [...added, ...rules] : [...rules, ...added] }, call);
    return added;
  }

  /** A new `spec` starts the rule's count afresh. */
  async edit(id: string, { spec, enabled }: { spec?: MockInput; enabled?: boolean }, call: Call): Promise<void> {
    const { app, rule } = this.find(id);
    const edited = { ...rule, enabled: enabled ?? rule.enabled, ...(spec && { spec: checkMock(spec), hits: 0 }) };
    await this.#change(app, { rules: this.of(app).rules.map((other) => (other === rule ? edited : other)) }, call);
  }

  async remove(app: App, ids: string[], call: Call): Promise<void> {
    await this.#change(app, { rules: this.of(app).rules.filter(({ id }) => !ids.includes(id)) }, call);
  }

  async setCondition(app: App, condition: NetworkCondition | undefined, call: Call): Promise<void> {
    if (condition) this.#needMockable(app);
    await this.#change(app, { condition }, call);
  }

  snapshot(app: App): DeviceMocks {
    return structuredClone(this.of(app));
  }

  /** Always takes effect in the engine, even when `call` has ended; an app that misses it lets the old rules lapse. */
  async restore(app: App, snapshot: DeviceMocks, call: Call): Promise<void> {
    this.#put(app, { condition: undefined, ...structuredClone(snapshot) });
    await Promise.allSettled(this.#appsBeside(app).map((other) => this.deliver(other, call)));
  }

  find(id: string): { app: App; rule: MockRule } {
    for (const app of this.apps.list()) {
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
        const steps = Object.fromEntries(pathsOf(rule.spec).map((path) => [path, parsePath(path)]));
        return { id: rule.id, steps, key: `${rule.id}.${this.#revisions.get(rule)}`, spec: rule.spec, hits: rule.hits };
      });
  }

  /** The standing warning for an app whose traffic is altered. */
  banner(app: App): string | undefined {
    const { rules, condition } = this.of(app);
    const ids = rules.filter(isActive).map(({ id }) => id);
    const named = ids.length > 6 ? `${ids.length} rules` : ids.join(', ');
    const parts = [
      ids.length && `mocks active: ${named}`,
      condition && `network is simulated as ${describeCondition(condition)}`,
    ];
    return parts.filter(Boolean).join('; ') || undefined;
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

  #appsBeside(app: App): App[] {
    return this.apps.list().filter((other) => this.#keyOf(other) === this.#keyOf(app));
  }

  #needMockable({ runtime, label }: App): void {
    if (runtime && !(runtime instanceof JsRuntime))
      throw new ToolError(
        'unsupported',
        `Mocking is not possible in ${label}: a ${runtime.identity.kind} app's requests can be read, but not intercepted.`,
        { hint: 'Point the app at a stub server instead.' },
      );
  }

  #put(app: App, change: Partial<DeviceMocks>): void {
    this.#byDevice.set(this.#keyOf(app), { ...this.of(app), ...change });
    this.emit('changed');
    this.apps.noticesChanged();
  }

  async #change(app: App, change: Partial<DeviceMocks>, call: Call): Promise<void> {
    const before = this.of(app);
    const isRemoval = change.rules ? change.rules.length < before.rules.length : !change.condition;
    this.#put(app, change);
    try {
      await Promise.all(this.#appsBeside(app).map((other) => this.deliver(other, call)));
    } catch (error) {
      // A removal stands, because an app that cannot be reached lets its rules lapse.
      if (isRemoval) return;
      this.#put(app, change.rules ? { rules: before.rules } : { condition: before.condition });
      throw error;
    }
  }
}
