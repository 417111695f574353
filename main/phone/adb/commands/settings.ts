import { isWithin, parsePanel, SCREEN_LIMITS } from '../../../../shared/phone.ts';
import { BUILD } from '../../handset.ts';
import type { System } from '../../system/system.ts';
import type { Command } from '../shell.ts';
import { fail, lines, subcommands } from './kit.ts';
import { userServices } from './user.ts';

/** The commands that read and change the device's configuration. `pm` also answers as `cmd package`. */
export function settingsCommands(system: System, pm: (args: string[]) => ReturnType<Command>): Record<string, Command> {
  const { handset } = system;
  const physical = handset.config;
  const settings = new Map([
    ['system/user_rotation', '0'],
    ['system/font_scale', String(physical.fontScale)],
  ]);
  const properties = new Map(
    Object.entries({
      'ro.product.model': BUILD.model,
      'ro.product.brand': BUILD.brand,
      'ro.product.manufacturer': BUILD.brand,
      'ro.build.version.release': BUILD.release,
      'ro.build.version.sdk': BUILD.sdk,
      'ro.sf.lcd_density': physical.densityDpi,
      'persist.sys.locale': physical.locale,
      'sys.boot_completed': 1,
    }),
  );
  const within = (text: string, limits: readonly [number, number]) =>
    isWithin(Number(text), limits) ? Number(text) : fail(`${text} is not between ${limits.join(' and ')}`);
  const report = (what: string, original: string | number, current: string | number) =>
    lines([`Physical ${what}: ${original}`, ...(current === original ? [] : [`Override ${what}: ${current}`])]);
  const sizeOf = ({ panelPx: { width, height } }: typeof physical) => `${width}x${height}`;
  const radio = subcommands({
    enable() {
      if (!handset.config.online) system.app.emit('networkChanged');
      system.configure({ online: true });
    },
    disable: () => system.configure({ online: false }),
  });

  return {
    getprop: ([key]) =>
      lines(
        key ? [String(properties.get(key) ?? '')] : [...properties].map(([name, value]) => `[${name}]: [${value}]`),
      ),
    settings: subcommands({
      get: (table, key) => `${settings.get(`${table}/${key}`) ?? 'null'}\n`,
      put(table, key, value) {
        if (key === 'user_rotation') system.configure({ rotation: Math.trunc(within(value, [0, 3])) });
        if (key === 'font_scale') system.configure({ fontScale: within(value, SCREEN_LIMITS.fontScale) });
        settings.set(`${table}/${key}`, value);
      },
    }),
    wm: subcommands({
      size: (size?: string) =>
        size
          ? system.configure({
              panelPx: size === 'reset' ? physical.panelPx : (parsePanel(size) ?? fail(`bad size ${size}`)),
            })
          : report('size', sizeOf(physical), sizeOf(handset.config)),
      density: (dpi?: string) =>
        dpi
          ? system.configure({
              densityDpi: dpi === 'reset' ? physical.densityDpi : within(dpi, SCREEN_LIMITS.densityDpi),
            })
          : report('density', physical.densityDpi, handset.config.densityDpi),
    }),
    svc: subcommands({ wifi: (...args) => radio(args) }),
    // The shell may always mock the location.
    appops: subcommands({ set() {} }),
    cmd: subcommands({
      ...userServices(system),
      package: (...args) => pm(args),
      uimode(_night, mode?: string) {
        if (mode) system.configure({ night: mode === 'yes' });
        return `Night mode: ${handset.config.night ? 'yes' : 'no'}\n`;
      },
      connectivity: (_airplaneMode, verb?: string) =>
        verb ? system.configure({ online: verb === 'disable' }) : `${handset.config.online ? 'disabled' : 'enabled'}\n`,
    }),
  };
}
