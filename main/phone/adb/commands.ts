import type { App } from '../app.ts';
import { BUILD } from '../handset.ts';
import { paint } from '../paint/paint.ts';
import { pressKey, typeText } from '../ui/keys.ts';
import { stroke } from '../ui/touch.ts';
import type { Command, Outcome } from './shell.ts';
import { dumpHierarchy } from './uiautomator.ts';

const RGBA_8888 = 1;
const SRGB = 1;

const lines = (list: string[]) => list.map((line) => `${line}\n`).join('');
const operands = (args: string[]) => args.filter((arg) => !arg.startsWith('-'));

function fail(message: string): never {
  throw new Error(message);
}

const subcommands =
  (table: Record<string, (...args: string[]) => Outcome | Promise<Outcome>>): Command =>
  ([name = '', ...args]) =>
    Object.hasOwn(table, name) ? table[name]?.(...args) : fail(`Unknown command: ${name}`);

/** The programs that `adb shell` can run. Coordinates here are physical pixels. */
export function createCommands(app: App, files: Map<string, Buffer>): Record<string, Command> {
  const { handset, packageName } = app;
  const { width, height } = handset.screenPx;
  const settings = new Map<string, string>();
  const properties = new Map(
    Object.entries({
      'ro.product.model': BUILD.model,
      'ro.product.brand': BUILD.brand,
      'ro.product.manufacturer': BUILD.brand,
      'ro.build.version.release': BUILD.release,
      'ro.build.version.sdk': BUILD.sdk,
      'ro.sf.lcd_density': handset.densityDpi,
      'sys.boot_completed': 1,
    }),
  );
  const point = (x: string, y: string) =>
    Number.isFinite(Number(x) * Number(y))
      ? { x: Number(x) / handset.scale, y: Number(y) / handset.scale }
      : fail('Invalid arguments');
  const launch = (output: string) => {
    if (!app.pid) void app.start();
    return output;
  };

  return {
    export() {},
    echo: (args) => `${args.join(' ')}\n`,
    cat: ([path = '']) => files.get(path) ?? fail(`${path}: No such file or directory`),
    rm: (args) => operands(args).forEach((path) => files.delete(path)),
    grep(args, { stdin }) {
      const pattern = new RegExp(operands(args)[0] ?? '', args.includes('-i') ? 'i' : '');
      return lines(stdin.split('\n').filter((line) => pattern.test(line))) || 1;
    },
    settings: subcommands({
      get: (table, key) => `${settings.get(`${table}/${key}`) ?? 'null'}\n`,
      put: (table, key, value) => void settings.set(`${table}/${key}`, value),
    }),
    getprop: ([key]) =>
      lines(
        key ? [String(properties.get(key) ?? '')] : [...properties].map(([name, value]) => `[${name}]: [${value}]`),
      ),
    pidof: (args) => (app.pid && args.includes(packageName) ? `${app.pid}\n` : 1),
    logcat: app.logcat.command,
    wm: subcommands({
      size: () => `Physical size: ${width}x${height}\n`,
      density: () => `Physical density: ${handset.densityDpi}\n`,
    }),
    pm: subcommands({ list: () => `package:${packageName}\n` }),
    monkey: (args) =>
      args.includes(packageName) ? launch('Events injected: 1\n') : fail('No activities found to run'),
    am: subcommands({
      'force-stop'(name) {
        if (name === packageName) app.stop();
      },
      start(...args) {
        const url = args.includes('-d') ? args[args.indexOf('-d') + 1] : undefined;
        if (!app.pid) app.initialUrl = url;
        else if (url) app.ui.js.emit('url', { url });
        return launch('Starting: Intent { }\n');
      },
    }),
    dumpsys: subcommands({
      window: () =>
        lines([
          `  mCurrentFocus=Window{1 u0 ${app.pid ? `${packageName}/${packageName}.MainActivity` : 'com.android.launcher3/.Launcher'}}`,
          `  InsetsSource id=1 type=statusBars frame=[0,0][${width},${handset.toPx(handset.insets.top)}] visible=true`,
          `  InsetsSource id=2 type=navigationBars frame=[0,${height - handset.toPx(handset.insets.bottom)}][${width},${height}] visible=true`,
        ]),
    }),
    input: subcommands({
      tap: (x, y) => stroke(app.ui, point(x, y)),
      swipe: (x1, y1, x2, y2, ms = '300') => stroke(app.ui, point(x1, y1), point(x2, y2), Number(ms)),
      text: (text = '') =>
        /^[ -~]*$/.test(text)
          ? typeText(app.ui, text.replaceAll('%s', ' '))
          : fail('java.lang.NullPointerException: Attempt to get length of null array'),
      async keyevent(...keys) {
        for (const key of operands(keys)) await pressKey(app.ui, key);
      },
    }),
    async screencap(args) {
      const [path] = operands(args);
      const canvas = paint(app.ui);
      const isPng = args.includes('-p') || path?.endsWith('.png');
      const image = isPng
        ? await canvas.encode('png')
        : Buffer.concat([Buffer.from(Uint32Array.of(width, height, RGBA_8888, SRGB).buffer), canvas.data()]);
      return path ? void files.set(path, image) : image;
    },
    uiautomator: subcommands({
      dump(...args) {
        const [path = '/sdcard/window_dump.xml'] = operands(args);
        const xml = dumpHierarchy(app);
        files.set(path, Buffer.from(xml));
        // The spelling is Android's own.
        return `${path === '/dev/tty' ? xml : ''}UI hierchary dumped to: ${path}\n`;
      },
    }),
  };
}
