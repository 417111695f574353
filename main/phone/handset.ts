import type { Insets, Rect, Size } from '../../shared/geometry.ts';

export const BUILD = { model: 'Appglass Virtual Phone', brand: 'generic', release: '15', sdk: 35 } as const;

/** The simulated hardware. Lengths are in dp unless named px. */
export class Handset {
  readonly densityDpi = 420;
  readonly scale = this.densityDpi / 160;
  readonly screenPx: Size = { width: 1080, height: 2400 };
  readonly screen: Rect = {
    x: 0,
    y: 0,
    width: this.screenPx.width / this.scale,
    height: this.screenPx.height / this.scale,
  };
  readonly insets: Insets = { top: 24, right: 0, bottom: 24, left: 0 };

  constructor(readonly edgeToEdge: boolean) {}

  /** Where `measureInWindow` starts: below the status bar unless the app draws edge to edge. */
  get windowTop(): number {
    return this.edgeToEdge ? 0 : this.insets.top;
  }

  toPx(dp: number): number {
    return Math.round(dp * this.scale);
  }
}
