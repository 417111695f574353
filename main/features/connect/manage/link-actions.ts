import { Action } from '../../../apps/action.ts';
import { ToolError } from '../../../base/errors.ts';
import { isToolError } from '../../../base/expected-errors.ts';
import { ignoring } from '../../../base/faults.ts';
import { quote } from '../../../base/text.ts';
import { badArguments } from '../../../calls/arguments.ts';
import { need } from '../../../devices/device.ts';
import { untilRendered } from '../app-lines.ts';
import { untilAttached, untilShown } from './attaching.ts';
import { guardLaunch } from './cold-start.ts';
import { appIdOf, required, type DeviceAction } from './request.ts';

const isDevLink = (link: URL | null) => link?.host === 'expo-development-client' || /^exps?:/.test(link?.href ?? '');

/** The port of this computer that an Expo Go or dev-client link sends the app to. */
function devServerPort(link: URL): number | undefined {
  const inner = link.host === 'expo-development-client' ? link.searchParams.get('url') : undefined;
  const server = inner ? URL.parse(inner) : link.protocol === 'exp:' ? link : undefined;
  return server?.port && ['localhost', '127.0.0.1'].includes(server.hostname) ? Number(server.port) : undefined;
}

export const linkActions = {
  async open_url(input, target, context) {
    const { app, device } = target;
    const { call, vault, metros } = context;
    const url = required(input, 'url', 'myapp://cart');
    const link = URL.parse(url);
    // An app's own scheme need not follow the web's rules for a host.
    if (!link && (device.platform === 'web' || !/^[a-z][\w+.-]*:/i.test(url)))
      throw badArguments(
        `${quote(url)} is not a URL.`,
        'Include its scheme, as in myapp://cart or exp://127.0.0.1:8081.',
      );
    const links = need(device, 'links');
    const appId = input.appId && appIdOf(input, target);
    const port = link ? devServerPort(link) : undefined;
    // A link to a dev server loads the project anew, even in an app that is running.
    await guardLaunch(context, target, appId, isDevLink(link));
    const metro = port === undefined ? undefined : (await metros.connect(port, call, 'keep'))?.metro;
    // The device may reach the port without a tunnel, as it does when something on it listens there already.
    if (port) await device.ports?.reverse(port, call).catch(ignoring(isToolError));

    const action =
      app.runtime?.state === 'connected' ? await Action.begin(app, { vault }, call, { lenient: true }) : undefined;
    const taker = (await links.open(url, call, appId)) ?? appId;
    const opened = { action: 'open_url', url, openedIn: taker } as const;
    if (device.platform === 'web') await untilRendered(app, context);
    if (action) return { ...opened, receipt: await action.settle('effect') };
    if (!metro) return { ...opened, arrival: taker ? await untilAttached(context, device, taker) : {} };
    const isServed = ({ runtime, deviceId }: typeof app) =>
      runtime?.identity.origin === metro.origin && deviceId === device.id;
    const arrived = await untilShown(context, `The link opened on ${device.name}, but its app`, isServed);
    return { ...opened, arrival: { app: arrived } };
  },

  /** The menu is native, so only the system's tree can show that it opened. */
  async dev_menu(_input, { app, device }, { call, vault }) {
    const menu = need(device, 'devMenu');
    const action = device.accessibility && (await Action.begin(app, { vault }, call, { native: true, lenient: true }));
    await menu.open(call);
    const receipt = await action?.settle('effect');
    if (!receipt || receipt.after?.source === 'pixels') return { action: 'dev_menu' };
    if (receipt.changed) return { action: 'dev_menu', receipt };
    throw new ToolError('no_effect', `No dev menu opened on ${device.name}.`, {
      hint: 'Only a development build that is in front has one.',
    });
  },
} satisfies Record<string, DeviceAction>;
