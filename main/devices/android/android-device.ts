import type { Point } from '../../../shared/geometry.ts';
import type { Call } from '../../base/call.ts';
import { ToolError } from '../../base/errors.ts';
import type { Capture } from '../../imaging/picture.ts';
import type { Device, Display } from '../device.ts';
import type { AndroidShell } from './shell.ts';

const BASE_DPI = 160;
const KEY = { del: 67, moveEnd: 123 };
const PNG_SIGNATURE = Buffer.from([0x89, 0x50, 0x4e, 0x47, 0x0d, 0x0a, 0x1a, 0x0a]);

/** `wm` prints the physical value and then any override, which wins. */
function parseDisplay(output: string): Display {
  const [, width, height] = [...output.matchAll(/size: (\d+)x(\d+)/g)].at(-1) ?? [];
  const [, dpi] = [...output.matchAll(/density: (\d+)/g)].at(-1) ?? [];
  if (!width || !dpi)
    throw new ToolError('device_error', 'The device did not report its display size.', {
      hint: 'Wait until it has finished booting.',
    });
  return { sizePx: { width: Number(width), height: Number(height) }, pixelsPerPoint: Number(dpi) / BASE_DPI };
}

export class AndroidDevice implements Device {
  readonly platform = 'android';

  private constructor(
    readonly id: string,
    readonly name: string,
    readonly metroName: string,
    private readonly shell: AndroidShell,
    private readonly knownDisplay: Display,
  ) {}

  static async describe(serial: string, shell: AndroidShell, call: Call): Promise<AndroidDevice> {
    const properties = ['ro.product.model', 'ro.build.version.release', 'ro.build.version.sdk'].map((name) => [
      'getprop',
      name,
    ]);
    const output = await shell.text([...properties, ['wm', 'size'], ['wm', 'density']], call);
    const [model = serial, release, sdk] = output.split(/\r?\n/);
    return new AndroidDevice(serial, model, `${model} - ${release} - API ${sdk}`, shell, parseDisplay(output));
  }

  display(): Promise<Display> {
    return Promise.resolve(this.knownDisplay);
  }

  async screenshot(call: Call): Promise<Capture> {
    const bytes = await this.shell.read('exec:screencap -p', call);
    // With several displays, a warning precedes the image.
    return { data: bytes.subarray(Math.max(0, bytes.indexOf(PNG_SIGNATURE))) };
  }

  readonly touch = {
    tap: (at: Point, call: Call) => this.#input([['tap', ...this.#pixels(at)]], call),
    drag: (from: Point, to: Point, durationMs: number, call: Call) =>
      this.#input([['swipe', ...this.#pixels(from), ...this.#pixels(to), Math.round(durationMs)]], call),
  };

  readonly keyboard = {
    canType: (text: string) => /^[ -~]*$/.test(text),
    // `input text` turns %s into a space and has no escape, so a literal one is typed in two parts.
    type: (text: string, call: Call) =>
      this.#input(
        text.split(/(?<=%)(?=s)/).map((part) => ['text', part]),
        call,
      ),
    erase: (count: number, call: Call) =>
      this.#input([['keyevent', KEY.moveEnd, ...Array<number>(count).fill(KEY.del)]], call),
  };

  async hasLogged(text: string, call: Call): Promise<boolean> {
    return (await this.shell.text([['logcat', '-d', '-t', 500, '-s', 'ReactNativeJS:V']], call)).includes(text);
  }

  #pixels({ x, y }: Point): number[] {
    return [x, y].map((points) => Math.round(points * this.knownDisplay.pixelsPerPoint));
  }

  async #input(commands: (string | number)[][], call: Call): Promise<void> {
    await this.shell.text(
      commands.map((args) => ['input', ...args]),
      call,
    );
  }
}
