import { intersect, type Insets, type Rect, type Size } from '../../shared/geometry.ts';

export const BUILD = {
  model: 'Appglass Virtual Phone',
  brand: 'generic',
  release: '15',
  sdk: 35,
  fingerprint: 'generic/virtual',
} as const;

/** The hardware and the settings that an app can observe. It crosses to the app's thread as plain data. */
export interface Configuration {
  /** The panel, held upright. */
  panelPx: Size;
  densityDpi: number;
  /** Quarter turns, as Android's `Surface.ROTATION_*`. */
  rotation: number;
  night: boolean;
  fontScale: number;
  edgeToEdge: boolean;
  /** Where the app's task is, if it does not fill the screen, as in a freeform window or a split screen. */
  taskPx?: Rect;
  online: boolean;
  /** False while the launcher is in front. */
  foreground: boolean;
  /** `adb reverse`: a port on the phone, and the host's port that it leads to. */
  reversedPorts: Record<string, number>;
  permissions: string[];
  /** A BCP 47 tag. */
  locale: string;
  clipboard: string;
  /** The accuracy is in metres, and the time is when the place was set. */
  location?: { latitude: number; longitude: number; accuracy: number; time: number };
}

const BASE_DPI = 160;
const KEYBOARD_HEIGHT = 290;

/** The configuration, in the terms that layout uses. Lengths are in dp unless named px. */
export class Handset {
  readonly insets: Insets = { top: 24, right: 0, bottom: 24, left: 0 };

  constructor(public config: Configuration) {}

  get scale(): number {
    return this.config.densityDpi / BASE_DPI;
  }

  get screenPx(): Size {
    const { panelPx, rotation } = this.config;
    return rotation % 2 ? { width: panelPx.height, height: panelPx.width } : panelPx;
  }

  get screen(): Rect {
    const { width, height } = this.screenPx;
    return { x: 0, y: 0, width: width / this.scale, height: height / this.scale };
  }

  /** Where the soft keyboard is when it shows, the navigation bar under it included. */
  get keyboard(): Rect {
    const { width, height } = this.screen;
    const tall = Math.min(KEYBOARD_HEIGHT, Math.round(height / 2));
    return { x: 0, y: height - tall, width, height: tall };
  }

  /** The part of the screen that the app in front has. */
  get window(): Rect {
    const { scale, screen, config } = this;
    if (!config.taskPx || !config.foreground) return screen;
    const { x, y, width, height } = config.taskPx;
    return intersect(screen, { x: x / scale, y: y / scale, width: width / scale, height: height / scale }) ?? screen;
  }

  toPx(dp: number): number {
    return Math.round(dp * this.scale);
  }

  /** A rectangle as Android prints it: `[left,top][right,bottom]`. */
  bounds({ x, y, width, height }: Rect): string {
    return `[${this.toPx(x)},${this.toPx(y)}][${this.toPx(x + width)},${this.toPx(y + height)}]`;
  }
}
