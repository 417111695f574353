import { z } from 'zod';
import type { OutputStream } from './output-stream.ts';
import { plainText } from './plain-text.ts';

/** What a dev tool says about the app that it runs. */
export type Announcement =
  | { kind: 'metro'; port: number }
  | { kind: 'flutter-launch'; deviceName?: string; deviceId?: string; machineAppId?: string }
  | { kind: 'vm-service'; url: string; deviceName?: string; byFlutter: boolean }
  | { kind: 'devtools'; url: string };

const OVERLAP_BYTES = 4096;
const MAX_URL_CHARS = 300;
/** Cheap enough to try on all output. Single words, because a line may wrap at any space. */
const HINT = /Metro|aiting|server|exp[:+]|Launching|VM|Observatory|DevTools|Debug|"app\./;

const METRO_FORMS = [
  /(?:Metro waiting on|^(?:› )?Waiting on|Metro:|(?:Starting|Running) (?:dev server|Metro(?: Bundler)?) (?:on|at))\s+(?:port |https?:\/\/[\w.-]+:)(\d+)(?=\D)/gm,
  /\bexp:\/\/[\w.-]+:(\d+)(?=\D)/g,
  /:\/\/expo-development-client\/\?url=https?%3A%2F%2F[\w.-]+%3A(\d+)(?=\D)/g,
];
const spaced = (phrase: string) => new RegExp(phrase.replaceAll(' ', String.raw`\s+`), 'gm');
const LAUNCH = spaced(String.raw`^Launching \S+ on ([^]{1,100}?) in \w+ mode`);
const FLUTTER_SERVICE = spaced(
  '(?:(?:Dart VM Service|Observatory debugger and profiler) on ([^]{1,100}?) is available at:|Debug service listening on) ',
);
/** With anything before it, this line comes from a device's log and names a port of that device. */
const DART_SERVICE = spaced('^(?:The Dart VM service is|Observatory) listening on ');
const DEVTOOLS = spaced('DevTools debugger and profiler (?:on [^]{1,100}? )?is available at: ');

const machineEvent = z.tuple([
  z.object({
    event: z.string(),
    params: z.object({
      appId: z.string(),
      deviceId: z.string().optional(),
      wsUri: z.string().optional(),
    }),
  }),
]);

/** A line of `flutter run --machine`, or undefined for any other line. */
export function parseMachineLine<Schema extends z.ZodType>(line: string, schema: Schema): z.output<Schema> | undefined {
  try {
    return line.startsWith('[{') ? schema.safeParse(JSON.parse(line)).data : undefined;
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
    // The app's own output can look like a message.
    return undefined;
  }
}

/** The address that follows a phrase, once all of it is there. A narrow terminal breaks it across lines. */
function urlAfter({ input, index, 0: phrase }: RegExpExecArray, whole: RegExp, cols: number): string | undefined {
  const start = index + phrase.length;
  const rest = input.slice(start, start + MAX_URL_CHARS);
  const column = start - input.lastIndexOf('\n', start - 1) - 1;
  const onOneLine = /^(?:http|ws)s?:\/\/\S+(?=\s)/.exec(rest)?.[0];
  const mayBeCut = onOneLine && column + onOneLine.length === cols;
  return whole.exec(rest.replace(/\n */g, ''))?.[0] ?? (mayBeCut ? undefined : onOneLine);
}

function findAnnouncements(text: string, cols: number): Announcement[] {
  const found: [number, Announcement][] = [];
  const each = (form: RegExp, read: (match: RegExpExecArray) => Announcement | undefined | false | '') => {
    for (const match of text.matchAll(form)) {
      const announcement = read(match);
      // Another writer's output can land in the middle of an address.
      if (announcement && (!('url' in announcement) || URL.canParse(announcement.url)))
        found.push([match.index, announcement]);
    }
  };
  const nameIn = (match: RegExpExecArray) => match[1]?.replace(/\s+/g, ' ');
  const service = (byFlutter: boolean) => (match: RegExpExecArray) => {
    const url = urlAfter(match, /^(?:http|ws)s?:\/\/[^/\s]+\/[\w-]+=/, cols);
    return url && { kind: 'vm-service' as const, url, deviceName: nameIn(match), byFlutter };
  };
  for (const form of METRO_FORMS)
    each(form, ([, port]) => Number(port) > 0 && Number(port) < 65_536 && { kind: 'metro', port: Number(port) });
  each(LAUNCH, (match) => ({ kind: 'flutter-launch', deviceName: nameIn(match) }));
  each(FLUTTER_SERVICE, service(true));
  each(DART_SERVICE, service(false));
  each(DEVTOOLS, (match) => {
    const url = urlAfter(match, /^http\S+?\?uri=(?:ws:\S+?=\/ws|http:\S+?=\/)/, cols);
    return url && { kind: 'devtools', url };
  });
  each(/^\[\{.*"app\.(?:start|debugPort)".*\}\]$/gm, ([line]) => {
    const [message] = parseMachineLine(line, machineEvent) ?? [];
    if (!message) return undefined;
    const { appId, deviceId, wsUri } = message.params;
    if (message.event === 'app.start') return { kind: 'flutter-launch', machineAppId: appId, deviceId };
    return wsUri && { kind: 'vm-service', url: wsUri, byFlutter: true };
  });
  return found.sort(([a], [b]) => a - b).map(([, announcement]) => announcement);
}

/** The announcements that the output between two cursors completes. */
export function announcementsIn(stream: OutputStream, from: number, to: number, cols: number): Announcement[] {
  const start = stream.lineStart(from - OVERLAP_BYTES, from);
  if (!HINT.test(stream.bytes(start, to).toString('latin1'))) return [];
  // A carriage return starts the line afresh, as after a spinner.
  const upTo = (end: number) => findAnnouncements(plainText(stream.text(start, end)).replaceAll('\r', '\n'), cols);
  return upTo(to).slice(upTo(from).length);
}
