// Starting a virtual phone can outlast the call that asked for it, and then goes on by itself.
import type { Caller } from '../../../shared/timeline/call.ts';
import type { Apps } from '../../apps/apps.ts';
import { Call } from '../../base/call.ts';
import { ToolError } from '../../base/errors.ts';
import { isToolError } from '../../base/expected-errors.ts';
import { ignoring } from '../../base/faults.ts';
import { quote } from '../../base/text.ts';
import type { AndroidDriver } from '../../devices/android/android-driver.ts';
import { lastLines } from '../../devices/virtual/dev-terminal.ts';
import type { PhoneRequest, VirtualPhone, VirtualPhones } from '../../devices/virtual/virtual-phones.ts';
import type { Metros } from '../../runtimes/react-native/metros.ts';
import type { Builds } from '../builds/builds.ts';

/** A large app's first bundle takes many minutes on a small machine. */
const START_TIMEOUT_MS = 3600_000;
const PROGRESS_LINES = 3;

export interface PhoneStart extends PhoneRequest {
  began: number;
  call: Call;
  /** Resolves once the phone is attached, with or without an app. */
  done: Promise<{ phone: VirtualPhone; isNew: boolean }>;
}

interface Parts {
  virtualPhones: VirtualPhones;
  android: AndroidDriver;
  metros: Metros;
  apps: Apps;
  builds: Builds;
}

const calledOff = () =>
  new ToolError('cancelled', 'The start of the virtual phone was called off.', { hint: 'Start it again.' });

export class PhoneStarts implements AsyncDisposable {
  readonly #underWay = new Set<PhoneStart>();

  constructor(private readonly parts: Parts) {
    const { apps } = parts;
    const hasApp = ({ project }: PhoneStart) =>
      apps.list().some((app) => app.projectRoot === project.folder && app.runtime?.state === 'connected');
    apps.explainAbsence((caller) => {
      const awaited = this.list(caller).find(
        (start) => apps.ownership.standing(caller, start.project.folder) !== 'open' && !hasApp(start),
      );
      return awaited && this.stillStarting(awaited);
    });
  }

  /** The starts that are under way, less those of other callers' projects. */
  list(caller: Caller): PhoneStart[] {
    const { ownership } = this.parts.apps;
    return [...this.#underWay].filter(({ project }) => ownership.standing(caller, project.folder) !== 'foreign');
  }

  /** Joins the same start, if one is under way. */
  begin(request: PhoneRequest): PhoneStart {
    const same = [...this.#underWay].find(
      ({ project, screen }) => project.folder === request.project.folder && screen === request.screen,
    );
    if (same && !request.another) return same;
    const call = new Call(START_TIMEOUT_MS);
    const start = { ...request, began: performance.now(), call, done: this.#start(request, call) };
    this.#underWay.add(start);
    // A failure that nobody waits for stays in the dev server's terminal, and the next start meets it again.
    void start.done.catch(ignoring(isToolError)).finally(() => {
      this.#underWay.delete(start);
      call[Symbol.dispose]();
    });
    return start;
  }

  async cancel({ call, done }: PhoneStart): Promise<void> {
    call.cancel(calledOff());
    await Promise.allSettled([done]);
  }

  /** What a start is waiting for, with the dev server's last words. */
  describe({ project, began }: PhoneStart): string {
    const { virtualPhones, builds } = this.parts;
    const { port, terminal } = virtualPhones.servers.of(project) ?? {};
    const metro = builds.metros().find((each) => new URL(each.metro.origin).port === String(port));
    const stage = metro ? `the first bundle from port ${port}` : 'its dev server';
    const seconds = Math.round((performance.now() - began) / 1000);
    const headline = `The virtual phone for ${project.folder} has been starting for ${seconds} s, and waits for ${stage}.`;
    const progress = [headline, ...[...(metro?.building.values() ?? [])].map((files) => `Building: ${files}.`)].join(
      ' ',
    );
    return terminal
      ? [`${progress} Terminal ${terminal.id} ends with:`, ...lastLines(terminal, PROGRESS_LINES)].join('\n  ')
      : progress;
  }

  stillStarting(start: PhoneStart): ToolError {
    const { project, screen } = start;
    const args = `cwd: ${quote(project.folder)}${screen === 'phone' ? '' : `, screen: ${quote(screen)}`}`;
    return new ToolError('still_starting', this.describe(start), {
      hint: `It goes on by itself. start_virtual_phone {${args}} waits for it again.`,
    });
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await Promise.all([...this.#underWay].map((start) => this.cancel(start)));
  }

  async #start(request: PhoneRequest, call: Call): PhoneStart['done'] {
    const { virtualPhones, android, metros, apps } = this.parts;
    const { phone, isNew } = await virtualPhones.ensure(request, metros.watchedPorts, call);
    const { address, project, child, metroPort } = phone;
    apps.ownership.dedicated.set(address, project.folder);
    if (isNew) child.process.once('exit', () => apps.ownership.dedicated.delete(address));
    await android.connect(address, call);
    await metros.connect(metroPort, call, 'keep');
    return { phone, isNew };
  }
}
