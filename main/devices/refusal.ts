import type { ErrorCode } from '../../shared/error-codes.ts';
import { ToolError } from '../base/errors.ts';
import { cut, nearest, quote } from '../base/text.ts';

const MAX_QUOTED_CHARS = 500;

/** An error that quotes what a device or a helper program said, on one line and without its stack trace. */
export function refusal(what: string, output: string, hint: string, code: ErrorCode = 'device_error'): ToolError {
  const lines = output.split('\n').map((line) => line.trim());
  const said = lines.filter((line) => line && !/^(at |objc\[|Note: |Usage: )/.test(line)).join(' ');
  return new ToolError(code, `${what}: ${cut(said, MAX_QUOTED_CHARS) || 'it gave no reason'}`, { hint });
}

/** The app's entry among those that a device listed, or an error that names the nearest. */
export function findInstalled<Entry extends { id: string }>(apps: Entry[], appId: string, deviceName: string): Entry {
  const found = apps.find(({ id }) => id === appId);
  if (found) return found;
  const near = nearest(
    appId,
    apps.map(({ id }) => id),
  );
  throw new ToolError('not_installed', `${appId} is not installed on ${deviceName}.`, {
    hint: `${near.length ? `The nearest are ${near.join(', ')}. ` : ''}Install it with manage_device {action: "install"}.`,
  });
}

/** The entry of `table` for a name that a caller typed in any case, or an error that lists the names. */
export function lookUp<Value>(table: Record<string, Value>, name: string, noun: 'key' | 'permission'): Value {
  const fold = (text: string) => text.toLowerCase().replace(/[\s_-]/g, '');
  const found = Object.entries(table).find(([known]) => fold(known) === fold(name));
  if (found) return found[1];
  throw new ToolError(`unknown_${noun}`, `There is no ${noun} ${quote(cut(name, 60))} on this device.`, {
    hint: `Use one of ${Object.keys(table).join(', ')}.`,
  });
}
