/** What a native menu, the tray or a notification asks the page to do. */
export type DesktopCommand =
  | { name: 'palette' | 'exportTrace' | 'note' | 'pause' | 'readOnly' | 'connect' | 'phone' | 'demo' | 'shortcuts' }
  | { name: 'show'; panel: string; entry?: string }
  | { name: 'open-trace'; file: string };

export interface DesktopBridge {
  platform: string;
  /** Returns the function that stops listening. */
  onCommand(listener: (command: DesktopCommand) => void): () => void;
  /** A secret's value, or undefined when the developer declines. Absent unless this process hosts the engine. */
  revealSecret?(handle: string): Promise<string | undefined>;
}

export const COMMAND_CHANNEL = 'appglass:command';
export const LISTENING_CHANNEL = 'appglass:listening';
export const REVEAL_CHANNEL = 'appglass:reveal';
/** Among the page process's arguments when the window's own process hosts the engine. */
export const HOSTS_ENGINE_FLAG = '--appglass-hosts-engine';
