import { presentManaged, type Managed } from '../manage/report.ts';
import { defineTool, type ToolContext } from '../services.ts';
import { appActions, existingPath } from '../manage/app-actions.ts';
import { linkActions } from '../manage/link-actions.ts';
import { manageInput, required, type ManageInput } from '../manage/request.ts';
import { systemActions } from '../manage/system-actions.ts';
import { notReady, pickListing, pickTarget, surveyDevices } from '../manage/target.ts';
import { step } from '../../../calls/flow-steps.ts';
import { startVirtualPhone } from './virtual-phone.ts';

const SLOW_ACTIONS = ['boot', 'install', 'start_virtual_phone'];
const SLOW_TIMEOUT_MS = 300_000;
const TIMEOUT_MS = 120_000;
const DEVICE_ACTIONS = { ...appActions, ...linkActions, ...systemActions };

const nameOf = ({ id, name }: { id: string; name: string }) => ({ id, name });

async function boot(input: ManageInput, context: ToolContext): Promise<Managed> {
  const listing = pickListing(await surveyDevices(context, { ...input, refresh: true }), input);
  if (listing.state === 'ready') return { action: 'boot', device: nameOf(listing), wasRunning: true };
  const driver = context.drivers.find(({ platform }) => platform === listing.platform);
  if (!driver?.boot || !['off', 'booting'].includes(listing.state)) throw notReady(listing);
  const device = await driver.boot(listing, context.call);
  return { action: 'boot', device: nameOf(device), wasRunning: false };
}

export const manageDevice = defineTool({
  name: 'manage_device',
  group: 'connect',
  description: 'Boot a device, manage its apps, open a link or change a setting.',
  effect: 'change',
  effectOf: ({ action }) => (action === 'list_packages' ? 'read' : 'change'),
  listed: true,
  destructive: true,
  input: manageInput,
  timeoutMs: ({ action }) => (SLOW_ACTIONS.includes(action) ? SLOW_TIMEOUT_MS : TIMEOUT_MS),
  record({ action, appId, url }) {
    if (action === 'launch') return [step('launchApp', { appId, stopApp: false })];
    if (action === 'terminate') return [step('stopApp', { appId })];
    if (action === 'clear_data') return [step('clearState', { appId })];
    if (action === 'open_url') return [step('openLink', { link: url })];
    // A flow begins with its device up and its app installed.
    return ['boot', 'shutdown', 'install', 'uninstall', 'start_virtual_phone'].includes(action) ? [] : undefined;
  },
  async run(input, context): Promise<Managed> {
    const { action } = input;
    // These two have no device yet, and so no turn to wait for.
    if (action === 'boot') return boot(input, context);
    if (action === 'start_virtual_phone') {
      const cwd = existingPath(required(input, 'path', '/project'), context.caller);
      return { action, outcome: await context.invoke(startVirtualPhone, { cwd }) };
    }
    const target = await pickTarget(context, input);
    if (action !== 'list_packages') await context.takeTurn(target.app);
    return { ...(await DEVICE_ACTIONS[action](input, target, context)), device: nameOf(target.device) };
  },
  present: (done, _input, { vault }) => presentManaged(done, { vault }),
});
