import type { CallEvent } from './timeline/call.ts';

type Args = Record<string, unknown>;
type Phrase = (args: Args, target: string | undefined) => (string | false | undefined)[];

const MAX_VALUE_CHARS = 80;
const TELLING_ARGUMENTS = [
  'text',
  'command',
  'url',
  'pattern',
  'componentName',
  'expression',
  'action',
  'direction',
  'name',
  'path',
  'id',
];

function plain(value: unknown): string | undefined {
  if (value === undefined || value === null) return undefined;
  const line = (typeof value === 'string' ? value : JSON.stringify(value))
    .slice(0, 10 * MAX_VALUE_CHARS)
    .replace(/\s+/g, ' ');
  return line.length > MAX_VALUE_CHARS ? `${line.slice(0, MAX_VALUE_CHARS)}…` : line;
}

/** App text goes in JSON quotes, because a summary also reaches the agent. */
const quoted = (value: unknown) => (value === undefined ? undefined : JSON.stringify(plain(value)));
const after = (word: string, value: string | undefined) => value && `${word} ${value}`;
const pointOf = (x: unknown, y: unknown) => (x === undefined ? undefined : `(${plain(x)}, ${plain(y)})`);
const firstOf = (args: Args, names: string[]) => names.find((name) => args[name] !== undefined) ?? '';

const waitFor: Phrase = (args) => {
  const what = firstOf(args, ['text', 'pattern', 'testID', 'gone', 'log', 'request', 'route', 'expression']);
  if (what === 'gone') return ['Wait until', quoted(args.gone), 'is gone'];
  return ['Wait for', ['log', 'request', 'route'].includes(what) && what, quoted(args[what]) ?? 'the terminal'];
};
const sendRequest: Phrase = ({ method, url }) => ['Send', plain(method) ?? 'GET', plain(url)];

const PHRASES: Record<string, Phrase> = {
  tap: ({ text, x, y, duration }, target) => [
    Number(duration) >= 500 ? 'Long-press' : 'Tap',
    target ?? quoted(text) ?? pointOf(x, y),
  ],
  input_text: ({ text, secret }, target) => [
    'Type',
    quoted(text) ?? after('the secret', plain(secret)),
    after('into', target),
  ],
  swipe: ({ direction, startX, startY, endX, endY }, target) => [
    'Swipe',
    plain(direction),
    after('from', pointOf(startX, startY)),
    after('to', pointOf(endX, endY)),
    after('on', target),
  ],
  press_key: ({ key }) => ['Press', plain(key)],
  navigate: ({ to, action }) => ['Navigate', after('to', plain(to)) ?? plain(action)],
  wait_for: waitFor,
  get_screen_state: () => ['Read the screen'],
  screenshot: () => ['Take a screenshot'],
  get_apps: () => ['List the apps'],
  connect_app: (args) => ['Connect', after('to', plain(args[firstOf(args, ['url', 'adb', 'port'])]))],
  reload_app: () => ['Reload the app'],
  get_logs: ({ level }) => ['Read the', level !== 'all' && plain(level), 'logs'],
  search_logs: ({ text }) => ['Search the logs for', quoted(text)],
  get_network_requests: () => ['List the requests'],
  execute_in_app: ({ expression }) => ['Evaluate', plain(expression)],
  redux_get_state: ({ path }) => ['Read the store', after('at', plain(path))],
  redux_dispatch: ({ action }) => ['Dispatch', plain((action as Args | undefined)?.type ?? action)],
  app_request: sendRequest,
  http_request: sendRequest,
  run_flow: ({ path }) => ['Run', plain(path) ?? 'a flow'],
  rc_start: ({ command, args }) => ['Start', plain(command), Array.isArray(args) && plain(args.join(' '))],
  rc_send_keys: ({ keys }) => ['Type', quoted(keys), 'in a terminal'],
  rc_read_screen: () => ['Read a terminal'],
  rc_wait_for: waitFor,
  rc_stop: () => ['Stop a terminal'],
};

/** A call on one line, in plain words. */
export function summarizeCall({ tool, args: given, target }: Pick<CallEvent, 'tool' | 'args' | 'target'>): string {
  const args = (typeof given === 'object' && given !== null ? given : {}) as Args;
  // A label with no frame names a key or a direction, not an element.
  const named =
    quoted((target?.frame && target.label) || undefined) ??
    (args.testID === undefined ? plain(args.ref) : `#${plain(args.testID)}`);
  const words = tool.replace(/^rc_/, 'terminal ').replaceAll('_', ' ');
  const parts = Object.hasOwn(PHRASES, tool) ? PHRASES[tool]?.(args, named) : undefined;
  return (
    parts ?? [words.charAt(0).toUpperCase() + words.slice(1), named ?? quoted(args[firstOf(args, TELLING_ARGUMENTS)])]
  )
    .filter(Boolean)
    .join(' ');
}
