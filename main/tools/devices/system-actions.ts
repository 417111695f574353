import { parseInteger } from '../../base/config.ts';
import { quote } from '../../base/text.ts';
import { badArguments } from '../../calls/arguments.ts';
import { need, ORIENTATIONS, type Place } from '../../devices/device.ts';
import { withReceipt } from './receipt.ts';
import { appIdOf, oneOf, required, type DeviceAction } from './request.ts';

const DETACH_WAIT_MS = 20_000;

function parsePlace(text: string): Place | undefined {
  if (/^(none|clear|off)$/i.test(text)) return undefined;
  const [, latitude = NaN, longitude = NaN] = (
    /^([-+]?\d+(?:\.\d+)?)\s*[, ]\s*([-+]?\d+(?:\.\d+)?)$/.exec(text) ?? []
  ).map(Number);
  if (Math.abs(latitude) <= 90 && Math.abs(longitude) <= 180) return { latitude, longitude };
  throw badArguments(
    `${quote(text)} is not a place.`,
    'Give "latitude,longitude" in degrees, such as "52.52,13.405", or "none".',
  );
}

/** The port of this computer that an Expo Go or dev-client link sends the app to. */
function devServerPort(link: URL): number | undefined {
  const inner = link.host === 'expo-development-client' ? link.searchParams.get('url') : undefined;
  const server = inner ? URL.parse(inner) : link.protocol === 'exp:' ? link : undefined;
  return server?.port && ['localhost', '127.0.0.1'].includes(server.hostname) ? Number(server.port) : undefined;
}

const setPermission: DeviceAction = async (input, target, { call }) => {
  const appId = appIdOf(input, target);
  const granted = input.action === 'grant';
  const names = await need(target.device, 'permissions').set(appId, required(input, 'value', 'camera'), granted, call);
  const warning = granted || target.device.platform === 'web' ? '' : '; the system may stop the app for it';
  return `${granted ? 'granted' : 'revoked'} ${names.join(', ')} for ${appId}${warning}`;
};

export const systemActions = {
  grant: setPermission,
  revoke: setPermission,

  async shutdown(_input, { device }, { call, devices }) {
    await need(device, 'power').shutDown(call);
    const isGone = await call.until(devices, 'changed', () => !devices.get(device.id), DETACH_WAIT_MS);
    return isGone ? `shut down ${device.name}` : `${device.name} was told to shut down, and is still running`;
  },

  async open_url(input, target, context) {
    const { device } = target;
    const url = required(input, 'url', 'myapp://cart');
    const link = URL.parse(url);
    if (!link)
      throw badArguments(
        `${quote(url)} is not a URL.`,
        'Include its scheme, as in myapp://cart or exp://127.0.0.1:8081.',
      );
    const links = need(device, 'links');
    const port = devServerPort(link);
    // The device may reach the port without a tunnel, as it does when something on it listens there already.
    if (port) await device.ports?.reverse(port, context.call).catch(() => {});
    return withReceipt(target, context, async () => {
      const taker = await links.open(url, context.call, input.appId && appIdOf(input, target));
      return `opened ${url} on ${device.name}${taker ? ` in ${taker}` : ''}`;
    });
  },

  dev_menu: (_input, target, context) =>
    withReceipt(target, context, async () => {
      await need(target.device, 'devMenu').open(context.call);
      return `sent the dev menu key to ${target.device.name}; the menu is native, so get_screen_state or screenshot shows it`;
    }),

  async appearance(input, { device }, { call }) {
    const appearance = oneOf(input, ['light', 'dark']);
    await need(device, 'appearance').set(appearance, call);
    return `${device.name} is in ${appearance} mode`;
  },

  async rotate(input, target, context) {
    const orientation = oneOf(input, ORIENTATIONS);
    await need(target.device, 'orientation').set(orientation, context.call);
    return `${target.device.name} is in ${orientation}; earlier coordinates no longer hold`;
  },

  async location(input, { device }, { call }) {
    const place = parsePlace(required(input, 'value', '52.52,13.405'));
    await need(device, 'location').set(place, call);
    return place
      ? `${device.name} is at latitude ${place.latitude}, longitude ${place.longitude}`
      : `${device.name} no longer simulates a location`;
  },

  async reverse_port(input, { device }, { call }) {
    const port = parseInteger('value', required(input, 'value', '8081'), 1);
    await need(device, 'ports').reverse(port, call);
    return `localhost:${port} on ${device.name} reaches this computer`;
  },
} satisfies Record<string, DeviceAction>;
