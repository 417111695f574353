import type { Call } from '../../base/call.ts';
import { ToolError } from '../../base/errors.ts';
import { isToolError } from '../../base/expected-errors.ts';
import { ignoring } from '../../base/faults.ts';
import type { Instance, Isolate, Library, Vm } from './protocol.ts';
import { SourcePaths } from './source-paths.ts';
import type { VmService } from './vm-service.ts';

/** Flutter starts some builds from a generated file, in which none of the app's names resolve. */
const GENERATED_ENTRY = /web_entrypoint|generated_main/;

export const isFlutterExtension = (name = ''): boolean => name.startsWith('ext.flutter.');
export const isPause = (kind = ''): boolean => /^Pause(Start|Exit|Breakpoint|Interrupted|Exception)$/.test(kind);

/** The isolate that runs the app. A hot restart replaces it. */
export class MainIsolate {
  readonly id: string;
  readonly name: string;
  readonly extensions: Set<string>;
  readonly library?: Library;
  readonly paths: SourcePaths;
  isPaused: boolean;

  constructor(
    readonly service: VmService,
    private readonly isolate: Isolate,
  ) {
    const { id, name, rootLib, libraries, extensionRPCs, pauseEvent } = isolate;
    this.id = id;
    this.name = name;
    this.extensions = new Set(extensionRPCs);
    this.isPaused = isPause(pauseEvent?.kind);
    const appEntry = () => libraries?.find(({ uri }) => /^package:\w+\/main\w*\.dart$/.test(uri));
    this.library = (GENERATED_ENTRY.test(rootLib?.uri ?? '') && appEntry()) || rootLib;
    this.paths = new SourcePaths(this.library?.uri ?? name);
  }

  get isFlutter(): boolean {
    return [...this.extensions].some(isFlutterExtension) || this.findLibrary('dart:ui') !== undefined;
  }

  findLibrary(uri: string): Library | undefined {
    return this.isolate.libraries?.find((library) => library.uri === uri);
  }

  async send<Result>(method: string, params: object, call: Call): Promise<Result> {
    // An extension is Dart code, so its answer would wait for the resume.
    if (this.isPaused && method.startsWith('ext.'))
      throw new ToolError('app_paused', 'The app is paused in a debugger.', {
        hint: 'Resume it there, then try again.',
      });
    const result = await this.service.send<Result & Instance>(method, { isolateId: this.id, ...params }, call);
    if (result.type !== 'Sentinel') return result;
    throw new ToolError('app_restarted', 'The app restarted or dropped the value before it answered.', {
      hint: 'Check its state before you repeat the call.',
    });
  }

  /** Learns the project's folder, so that source paths are short. Older VMs cannot say, and paths then stay absolute. */
  async locateProject(call: Call): Promise<void> {
    const uris = [this.library?.uri];
    const resolved = await this.send<{ uris?: (string | null)[] }>('lookupResolvedPackageUris', { uris }, call).catch(
      ignoring(isToolError),
    );
    this.paths.entryFile = resolved?.uris?.[0] ?? undefined;
  }
}

/** The likeliest main isolate among those that `accepts` allows: one that runs Flutter's widgets, else the one called main. */
export async function findMainIsolate(
  service: VmService,
  accepts: (isolate: MainIsolate) => boolean,
  call: Call,
): Promise<{ vm: Vm; main?: MainIsolate }> {
  const vm = await service.send<Vm>('getVM', {}, call);
  const isolates = await Promise.all(
    vm.isolates
      .filter(({ isSystemIsolate }) => !isSystemIsolate)
      .map(({ id }) => service.send<Isolate>('getIsolate', { isolateId: id }, call)),
  );
  const rank = ({ extensions, name }: MainIsolate) =>
    2 * Number([...extensions].some(isFlutterExtension)) + Number(name === 'main');
  const [main] = isolates
    // One that has just exited comes back as a sentinel, which has no id.
    .filter(({ id, runnable }) => id && runnable !== false)
    .map((isolate) => new MainIsolate(service, isolate))
    .filter(accepts)
    .sort((a, b) => rank(b) - rank(a));
  await main?.locateProject(call);
  return { vm, main };
}
