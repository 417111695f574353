import { setTimeout as delay } from 'node:timers/promises';
import type { Point, Size } from '../../../../shared/geometry.ts';
import { FRAME_MS } from '../../run/js-context.ts';
import type { TouchPhase } from '../../run/protocol.ts';
import type { System } from '../../system/system.ts';
import { keyName } from '../../ui/key-codes.ts';
import { u32 } from '../adbd.ts';
import type { Command } from '../shell.ts';
import { fail, operands, subcommands } from './kit.ts';

const RGBA_8888 = 1;
const SRGB = 1;
const LONG_PRESS_MS = 600;
const PHASES: Record<string, TouchPhase> = { DOWN: 'down', MOVE: 'move', UP: 'up', CANCEL: 'cancel' };

async function toPng(pixels: Buffer, size: Size): Promise<Buffer> {
  const { default: sharp } = await import('sharp');
  sharp.cache(false);
  return sharp(pixels, { raw: { ...size, channels: 4 } })
    .png({ compressionLevel: 1 })
    .toBuffer();
}

/** `input`, `screencap` and `uiautomator`. Coordinates here are physical pixels. */
export function screenCommands({ display, handset, storage }: System): Record<string, Command> {
  const point = (x: string, y: string) =>
    Number.isFinite(Number(x) * Number(y))
      ? { x: Number(x) / handset.scale, y: Number(y) / handset.scale }
      : fail('Invalid arguments');

  /** A straight stroke. A tap is a stroke that goes nowhere. */
  async function stroke(from: Point, to = from, durationMs = 0, holdMs = 0) {
    if (!(durationMs >= 0)) fail('Invalid arguments');
    await display.touch('down', 0, { ...from, timeMs: -holdMs });
    if (holdMs) await delay(holdMs);
    const began = performance.now();
    for (let progress = durationMs ? 0 : 1; progress < 1;) {
      await delay(FRAME_MS);
      progress = Math.min(1, (performance.now() - began) / durationMs);
      await display.touch('move', 0, {
        x: from.x + (to.x - from.x) * progress,
        y: from.y + (to.y - from.y) * progress,
        timeMs: durationMs * progress,
      });
    }
    await display.touch('up', 0, { ...to, timeMs: durationMs });
  }

  const input = subcommands({
    tap: (x, y) => stroke(point(x, y)),
    swipe: (x1, y1, x2, y2, ms = '300') => stroke(point(x1, y1), point(x2, y2), Number(ms)),
    draganddrop: (x1, y1, x2, y2, ms = '300') => stroke(point(x1, y1), point(x2, y2), Number(ms), LONG_PRESS_MS),
    motionevent: (action, x, y) => display.touch(PHASES[action] ?? fail(`Unknown action: ${action}`), 0, point(x, y)),
    text: (text = '') =>
      /^[ -~]*$/.test(text)
        ? display.type(text.replaceAll('%s', ' '))
        : fail('java.lang.NullPointerException: Attempt to get length of null array'),
    async keyevent(...keys) {
      for (const key of operands(keys)) await display.pressKey(keyName(key));
    },
    keycombination(...keys) {
      const names = keys.slice(keys[0] === '-t' ? 2 : 0).map(keyName);
      return display.pressKey(names.at(-1) ?? '', names.slice(0, -1));
    },
  });

  return {
    input: (args) => input(/^(touchscreen|keyboard)$/.test(args[0] ?? '') ? args.slice(1) : args),
    async screencap(args, { print }) {
      const [path] = operands(args);
      const pixels = await display.pixels();
      const { width, height } = handset.screenPx;
      const isPng = args.includes('-p') || path?.endsWith('.png');
      const parts = isPng ? [await toPng(pixels, { width, height })] : [u32(width, height, RGBA_8888, SRGB), pixels];
      return path ? storage.write(path, Buffer.concat(parts)) : parts.forEach(print);
    },
    uiautomator: subcommands({
      async dump(...args) {
        const [path = '/sdcard/window_dump.xml'] = operands(args);
        const xml = await display.hierarchy();
        if (path !== '/dev/tty') storage.write(path, xml);
        // The spelling is Android's own.
        return `${path === '/dev/tty' ? xml : ''}UI hierchary dumped to: ${path}\n`;
      },
    }),
  };
}
