import { statSync } from 'node:fs';
import path from 'node:path';
import type { SourcePlace } from '../../../shared/dashboard/components.ts';
import { ToolError } from '../../base/errors.ts';
import { quote } from '../../base/text.ts';

const SOURCE_FILE = /\.([cm]?[jt]sx?|json|css)$/;
/** An editor that starts gives no sign of it, and one that cannot start says so at once. */
const FAILURE_WAIT_MS = 300;

/** Opens a source file in the named editor, or else in the one that is running. The file's name comes from the app, so only source files pass. */
export async function openInEditor(
  root: string | undefined,
  { file = '', line = 1, column = 1 }: SourcePlace,
  editor?: string,
): Promise<void> {
  const absolute = path.resolve(root ?? '', file);
  if (!root || !SOURCE_FILE.test(absolute) || !statSync(absolute, { throwIfNoEntry: false })?.isFile())
    throw new ToolError('no_file', `${quote(file)} is not a source file of this app's project.`, {
      hint: 'Check that Metro runs on this machine.',
    });
  const { default: launch } = await import('launch-editor');
  await new Promise<void>((resolve, reject) => {
    setTimeout(resolve, FAILURE_WAIT_MS);
    launch(`${absolute}:${line}:${column}`, editor, (_file, reason) =>
      reject(
        new ToolError('no_editor', `No editor could be started${reason ? `: ${reason}` : '.'}`, {
          hint: 'Open your editor, or set LAUNCH_EDITOR to its command and restart Appglass.',
        }),
      ),
    );
  });
}
