import {
  CircleDot,
  Command as CommandIcon,
  Download,
  Eye,
  FolderOpen,
  Keyboard,
  MessageSquarePlus,
  Moon,
  Pause,
  Play,
  Plug,
  Smartphone,
  Sparkles,
  Square,
  Sun,
  SunMoon,
  type LucideIcon,
} from 'lucide-react';
import { useEffect, useLayoutEffect } from 'react';
import { useEngine, useEngineState, useIsTrace } from '../engine/context.tsx';
import { useKept } from '../engine/memory.ts';
import type { EngineState } from '../engine/store.ts';
import { chooseTraceFile, exportTrace, openTraceFile } from '../engine/traces.ts';
import { useAttempt } from '../engine/use-attempt.ts';
import { useVisible } from '../engine/use-visible.ts';

export interface Command {
  title: string;
  icon: LucideIcon;
  /** One key, or `mod+` and a key. */
  shortcut?: string;
  isOn?: boolean;
  isDisabled?: boolean;
  run: () => void;
}

const THEMES = {
  system: { icon: SunMoon, next: 'light' },
  light: { icon: Sun, next: 'dark' },
  dark: { icon: Moon, next: 'system' },
} as const;

function useTheme(): Command {
  const [theme, setTheme] = useKept<keyof typeof THEMES>('theme', 'system', localStorage);
  useLayoutEffect(() => document.documentElement.setAttribute('data-theme', theme), [theme]);
  const { icon, next } = THEMES[theme];
  return { title: `Switch to the ${next} theme`, icon, run: () => setTheme(next) };
}

/** Screens are kept around actions while the page is in sight. Once the developer asks, every one is, in sight or not. */
function useRecording(): Command {
  const { link } = useEngine();
  const session = useEngineState((state) => state.session);
  const [isOn, setOn] = useKept('recording', false);
  const on = useVisible() || isOn;
  useEffect(() => {
    // A request fails only when the connection drops, and the next session asks again.
    if (session) link.request('frames.record', { on, everyScreen: isOn }).catch(() => {});
  }, [link, session, on, isOn]);
  return { title: 'Keep every screen', icon: CircleDot, isOn, run: () => setOn(!isOn) };
}

/** Everything that a button, a key, the palette or a native menu can ask for. */
export function useCommands() {
  const engine = useEngine();
  const { link, store } = engine;
  const { attempt } = useAttempt({ showsAbovePanel: true });
  const { paused, readOnly } = useEngineState(({ control }) => control);
  const hasDemo = useEngineState(({ demo }) => demo.status === 'starting' || demo.status === 'running');
  const isOffline = useEngineState(({ session }) => !session);
  const isDisabled = useIsTrace() || isOffline;
  const open = (dialog: EngineState['dialog']) => () => store.setState({ dialog });
  return {
    pause: {
      title: paused ? 'Resume' : 'Pause',
      icon: paused ? Play : Pause,
      shortcut: 'mod+.',
      isDisabled: isOffline,
      run: () => attempt(() => link.request('control.set', { paused: !paused })),
    },
    readOnly: {
      title: 'Read-only',
      icon: Eye,
      isOn: readOnly,
      isDisabled: isOffline,
      run: () => attempt(() => link.request('control.set', { readOnly: !readOnly })),
    },
    note: {
      title: 'Leave the agent a note',
      icon: MessageSquarePlus,
      shortcut: 'mod+j',
      isDisabled,
      run: () => store.setState({ noteDraft: {} }),
    },
    exportTrace: {
      title: 'Export trace',
      icon: Download,
      shortcut: 'mod+s',
      isDisabled,
      run: () => attempt(() => exportTrace(engine)),
    },
    openTrace: {
      title: 'Open trace',
      icon: FolderOpen,
      shortcut: 'mod+o',
      run: () => attempt(() => chooseTraceFile().then((file) => file && openTraceFile(engine, file))),
    },
    record: useRecording(),
    connect: { title: 'Connect an agent', icon: Plug, isDisabled, run: open('connect') },
    phone: { title: 'Start a virtual phone', icon: Smartphone, isDisabled, run: open('phone') },
    demo: {
      title: hasDemo ? 'Stop the demo' : 'Run the demo',
      icon: hasDemo ? Square : Sparkles,
      isDisabled,
      run: () => attempt(() => link.request(hasDemo ? 'demo.stop' : 'demo.start', undefined)),
    },
    theme: useTheme(),
    shortcuts: { title: 'Keyboard shortcuts', icon: Keyboard, shortcut: '?', run: open('shortcuts') },
    palette: { title: 'Commands', icon: CommandIcon, shortcut: 'mod+k', run: open('palette') },
  } satisfies Record<string, Command>;
}

export type Commands = Record<keyof ReturnType<typeof useCommands>, Command>;
