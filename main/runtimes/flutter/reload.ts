import type { Call } from '../../base/call.ts';
import { ToolError } from '../../base/errors.ts';
import { plainText } from '../../terminals/plain-text.ts';
import type { MainIsolate } from './isolate.ts';
import { VmError } from './vm-service.ts';

export type ReloadResult = { success: true; libraries?: number; durationMs?: number } | ReloadFailure;

export interface ReloadFailure {
  success: false;
  reason: string;
  /** What `flutter` printed meanwhile. */
  excerpt?: string;
}

interface ReloadReport {
  success: boolean;
  notices?: { message: string }[];
  details?: { receivedLibraryCount?: number };
}

export function adviceFor({ reason }: ReloadFailure): string {
  if (/rejected|hot restart/i.test(reason) && !reason.includes(': Error: '))
    return 'This change needs a hot restart: reload_app {restart: true}.';
  return reason.includes(': Error: ')
    ? 'Fix the error and reload again. The old code still runs.'
    : "Check the app's terminal, then reload again.";
}

/** Reloads without a terminal: through the `flutter` tool that someone else started, or, for plain Dart, in the VM itself. */
export async function reloadThroughService(
  isolate: MainIsolate,
  toolMethods: Map<string, string>,
  restart: boolean,
  call: Call,
): Promise<ReloadResult> {
  const method = toolMethods.get(restart ? 'hotRestart' : 'reloadSources');
  if (method)
    return isolate.service.send(method, restart ? {} : { isolateId: isolate.id }, call).then(
      () => ({ success: true }),
      (error: unknown) => {
        if (!(error instanceof VmError)) throw error;
        return { success: false, reason: `${error.message}. The cause is in the terminal or IDE that runs flutter.` };
      },
    );
  if (isolate.isFlutter)
    throw new ToolError('no_compiler', 'No flutter tool is attached to the app, and only that can compile a reload.', {
      hint: 'Run `flutter attach` in the project with rc_start.',
    });
  if (restart)
    throw new ToolError('unsupported', 'A plain Dart program has no hot restart.', {
      hint: 'Reload without restart, or stop and start it.',
    });
  const { success, notices = [], details } = await isolate.send<ReloadReport>('reloadSources', {}, call);
  return success
    ? { success, libraries: details?.receivedLibraryCount }
    : { success, reason: notices.map(({ message }) => plainText(message).trim()).join('\n') };
}
