import { z } from 'zod';
import { parseScreen, SCREEN_HINT } from '../../../../shared/phone.ts';
import { ToolError } from '../../../base/errors.ts';
import { badArguments } from '../../../calls/arguments.ts';
import { defineTool } from '../services.ts';
import { appLine } from '../app-lines.ts';
import { findArrived } from '../manage/attaching.ts';

/** A large app's first bundle takes minutes on a small machine. */
const START_TIMEOUT_MS = 600_000;
const ATTACH_TIMEOUT_MS = 30_000;

interface Phone {
  address: string;
  packageName: string;
  server: { name: string; port: number; isOurs: boolean };
}

const phoneText = ({ address, packageName, server: { name, port, isOurs } }: Phone) =>
  `${packageName} on the virtual phone ${address}, from ${name} on port ${port}${isOurs ? ' (started by Appglass)' : ''}`;

export const startVirtualPhone = defineTool({
  name: 'start_virtual_phone',
  group: 'connect',
  description:
    "Run a React Native or Expo project with no emulator: finds or starts its dev server, boots the virtual phone and attaches it. The phone runs the app's JS, but no native code.",
  effect: 'change',
  destructive: false,
  openWorld: true,
  input: z.strictObject({
    cwd: z.string().optional().describe("The project's folder"),
    screen: z.string().default('phone').describe('small, phone, large, tablet, or WIDTHxHEIGHT@DPI'),
    another: z.boolean().default(false).describe('Boot one more, though such a phone runs'),
  }),
  timeoutMs: () => START_TIMEOUT_MS,
  async run({ cwd, screen, another }, { virtualPhones, android, metros, apps, caller, call }) {
    if (!parseScreen(screen)) throw badArguments(`${JSON.stringify(screen)} is not a screen.`, SCREEN_HINT);
    const base = caller.cwd;
    if (!base && !/^([\\/~]|[a-z]:)/i.test(cwd?.trim() ?? ''))
      throw badArguments(
        "This client's own folder is not known.",
        "Give cwd as the absolute path of the app's folder.",
      );
    const project = await virtualPhones.findProject(cwd ?? '.', base ?? '', call);
    const { address, server, trouble } = await virtualPhones.ensure(
      project,
      screen,
      metros.watchedPorts,
      another,
      call,
    );
    const device = await android.connect(address, call);
    await metros.connect(server.port, call, 'keep');
    const phone: Phone = {
      address,
      packageName: project.packageName,
      server: { name: project.kind === 'expo' ? 'Expo' : 'Metro', port: server.port, isOurs: Boolean(server.child) },
    };
    const where = phoneText(phone);
    if (trouble)
      throw new ToolError('app_not_running', `Could not run ${where}.\n${trouble}`, {
        hint: 'Fix it and save. The phone stays up, and loads the app again by itself.',
      });
    const arrived = () => findArrived(apps.list().filter(({ deviceId }) => deviceId === device.id));
    const app = await call.until(apps, 'changed', arrived, ATTACH_TIMEOUT_MS);
    if (!app)
      throw new ToolError('no_app', `Booted ${where}, but its app has not attached.`, {
        hint: `Look at it with screenshot {device: "${address}"}.`,
      });
    return { phone, app: app.summary() };
  },
  present: ({ phone, app }) => `Running ${phoneText(phone)}.\n${appLine(app)}`,
});

export const stopVirtualPhone = defineTool({
  name: 'stop_virtual_phone',
  group: 'connect',
  description:
    'Stop a virtual phone that start_virtual_phone booted, and the dev server that it started. The app’s data ends with it.',
  effect: 'change',
  openWorld: false,
  input: z.strictObject({ address: z.string().optional().describe('Needed when several run') }),
  async run({ address }, { virtualPhones }) {
    const running = virtualPhones.list();
    const [phone, ...others] = running.filter((each) => (address ?? each.address) === each.address);
    if (!phone || others.length)
      throw badArguments(
        running.length
          ? `The virtual phones of this engine are ${running.map((each) => each.address).join(' and ')}.`
          : 'This engine has started no virtual phone.',
        'Give the address of one that start_virtual_phone booted.',
      );
    await virtualPhones.stop(phone);
    return { address: phone.address };
  },
  present: ({ address }) => `Stopped the virtual phone ${address}.`,
});
