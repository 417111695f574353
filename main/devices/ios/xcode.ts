import type { ErrorCode } from '../../../shared/error-codes.ts';
import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import type { Call } from '../../base/call.ts';
import { ToolError } from '../../base/errors.ts';
import { parseJson } from '../../base/parse-json.ts';
import { HELPERS, type HelperName, type Helpers, type Ran } from '../helpers.ts';
import { refusal } from '../refusal.ts';

export type Args = readonly (string | number)[];

const ADVICE: [said: RegExp, code: ErrorCode, hint: string][] = [
  [/unable to find utility|no developer tools/i, 'missing_program', HELPERS.xcrun.fix],
  [
    /current state: Shut|is not booted|Invalid device|No simulator with UDID|Device not found|not connected/i,
    'device_gone',
    'Boot or reconnect it; list_devices shows when it is ready.',
  ],
  [
    /-10814|LSApplicationWorkspaceErrorDomain/,
    'device_error',
    'No installed app handles this link. Check its scheme; an exp:// link needs Expo Go.',
  ],
  [/rotated simulator orientation/, 'unknown_orientation', 'Turn the simulator upright, then try again.'],
  [
    /DeveloperDiskImage|InvalidServiceError|Developer ?Mode/i,
    'device_error',
    'Turn on Developer Mode, then run `pymobiledevice3 mounter auto-mount`.',
  ],
  [/tunneld/i, 'device_error', 'Run `sudo pymobiledevice3 remote tunneld`, which iOS 17.0 to 17.3 need.'],
  [/\blocked\b|PasswordRequired|NotPaired/i, 'device_error', 'Unlock the device, and trust this computer.'],
];

/** The output of a program that had to succeed. */
export function outputOf(
  { ok, stdout, output }: Ran,
  what: string,
  fallbackHint = 'Check the device with list_devices, then try again.',
): string {
  // pymobiledevice3 logs some failures and still exits with 0.
  if (ok && !/^\d{4}-\S+ \S+ \S+ \S+\[\d+\] ERROR /m.test(output)) return stdout;
  const [, code, hint = fallbackHint] = ADVICE.find(([said]) => said.test(output)) ?? [];
  // Python ends a traceback with its reason.
  const reason = output.includes('Traceback') ? (output.trim().split('\n').at(-1) ?? '') : output;
  throw refusal(`${what} failed`, reason, hint, code);
}

/** Old versions of AXe and idb print warnings ahead of their JSON. */
export function jsonOf<Value>(output: string, what: string): Value {
  const value = parseJson(output.slice(Math.max(0, output.search(/^[[{]/m))));
  if (value === undefined) throw refusal(`${what} did not answer in JSON`, output, 'Update it, then try again.');
  return value as Value;
}

/** Runs a program that writes its result to a file. These cannot write to a pipe: they rename a draft. */
export async function throughFile(name: string, write: (file: string) => Promise<unknown>): Promise<Buffer> {
  const folder = await mkdtemp(path.join(tmpdir(), 'appglass-'));
  try {
    const file = path.join(folder, name);
    await write(file);
    return await readFile(file).catch((cause: unknown) => {
      throw new ToolError('device_error', `The device wrote no ${name}.`, {
        hint: 'Unlock it, then try again.',
        cause,
      });
    });
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

/** One program, aimed at one device. */
export class Command {
  constructor(
    private readonly helpers: Helpers,
    private readonly program: HelperName,
    private readonly complete: (args: Args) => Args,
  ) {}

  attempt(args: Args, call: Call, input?: string): Promise<Ran> {
    return this.helpers.run(this.program, this.complete(args), call, input);
  }

  async run(args: Args, call: Call, options: { input?: string; hint?: string } = {}): Promise<string> {
    const what = [this.program, ...this.complete(args).slice(0, 2)].filter((word) =>
      /^[a-z][\w-]*$/.test(String(word)),
    );
    return outputOf(await this.attempt(args, call, options.input), what.join(' '), options.hint);
  }
}

/** `booted` would be ambiguous with two simulators, so the UDID always follows the verb. */
export const simctlFor = (helpers: Helpers, udid: string): Command =>
  new Command(helpers, 'xcrun', ([verb = '', ...rest]) => ['simctl', verb, udid, ...rest]);

/** Nothing after `--` is an option. */
export const withUdid = (helpers: Helpers, program: HelperName, udid: string): Command =>
  new Command(helpers, program, (args) => {
    const at = args.includes('--') ? args.indexOf('--') : args.length;
    return [...args.slice(0, at), '--udid', udid, ...args.slice(at)];
  });
