import type { DesktopBridge } from '../../shared/desktop.ts';

declare global {
  interface Window {
    appglassDesktop?: DesktopBridge;
  }
}

/** What the desktop app adds to the page. A browser has none of it. */
export const desktop = window.appglassDesktop;
