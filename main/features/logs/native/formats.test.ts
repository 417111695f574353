import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseLogcat } from './logcat.ts';
import { parseOsLog } from './os-log.ts';

const APP = 'com.example.shop';
const logcat = (seconds, pid, head, text) =>
  text
    .split('\n')
    .map((line) => `  ${seconds.toFixed(3)} ${pid} ${pid} ${head}: ${line}`)
    .join('\r\n');
const brief = (events) => events.map(({ kind, headline, lines }) => [kind, headline, lines.length]);

test('logcat gives one event for each crash, ANR and memory kill of the app, and none of other apps', () => {
  const text = [
    '--------- beginning of main',
    logcat(1, 500, 'I ActivityManager', `Start proc 41:${APP}/u0a190 for next-top-activity`),
    logcat(2, 41, 'W unknown:ReactNative', 'slow\njava.io.IOException: closed\n\tat a.B.c(B.java:1)'),
    logcat(2.001, 41, 'W unknown:ReactNative', 'unrelated'),
    logcat(3, 77, 'E AndroidRuntime', `FATAL EXCEPTION: main\nProcess: ${APP}.beta, PID: 77\njava.lang.Error: theirs`),
    logcat(
      4,
      41,
      'E AndroidRuntime',
      `FATAL EXCEPTION: main\nProcess: ${APP}, PID: 41\njava.lang.RuntimeException: outer`,
    ),
    logcat(4.01, 9, 'D Other   ', 'in between'),
    logcat(4.3, 41, 'E AndroidRuntime', '\tat a.B.c(B.java:1)\nCaused by: java.lang.NullPointerException: inner'),
    logcat(
      5,
      42,
      'F libc    ',
      'Fatal signal 6 (SIGABRT), code -1 (SI_QUEUE) in tid 42 (mqt_js), pid 42 (example.shop)',
    ),
    logcat(
      5.5,
      99,
      'F DEBUG   ',
      `*** *** *** ***\npid: 42, tid: 42, name: mqt_js  >>> ${APP} <<<\nsignal 6 (SIGABRT), code -1\nAbort message: 'bad'\n    #00 pc 0001  libc.so`,
    ),
    logcat(
      6,
      500,
      'E ActivityManager',
      `ANR in ${APP} (${APP}/.MainActivity)\nPID: 43\nReason: Input dispatching timed out`,
    ),
    logcat(7, 300, 'I lowmemorykiller', `Kill '${APP}' (44), uid 10190, oom_score_adj 0 to free 900000kB rss`),
  ].join('\r\n');
  expect(brief(parseLogcat(text, { appId: APP, pids: new Set() }))).toEqual([
    ['lifecycle', expect.stringContaining('Start proc 41'), 1],
    ['exception', 'slow', 3],
    ['message', 'unrelated', 1],
    ['crash', 'java.lang.RuntimeException: outer; Caused by: java.lang.NullPointerException: inner', 5],
    ['crash', "signal 6 (SIGABRT); Abort message: 'bad'", 6],
    ['anr', expect.stringContaining('Reason: Input dispatching timed out'), 3],
    ['crash', expect.stringContaining('killed to free memory'), 1],
  ]);
  expect(parseLogcat(text, { pids: new Set() })[0].headline).toBe(`${APP}.beta: java.lang.Error: theirs`);
});

test("os_log joins the app's report and the system's word on its exit", () => {
  const line = (second, program, processID, messageType, eventMessage) =>
    JSON.stringify({
      timestamp: `2026-07-16 19:19:${second}.595808-0400`,
      processImagePath: `/x/${program}`,
      processID,
      messageType,
      eventMessage,
    });
  const text = [
    'Filtering the log data using "process == Shop"',
    line(10, 'Shop', 7, 'Error', 'no route to host'),
    line(
      11,
      'Shop',
      7,
      'Default',
      "*** Terminating app due to uncaught exception 'NSRangeException'\n*** First throw call stack:",
    ),
    line(
      12,
      'runningboardd',
      2,
      'Default',
      `[app<${APP}>:7] termination reported by launchd, domain:signal(2) code:SIGABRT(6)`,
    ),
    line(30, 'runningboardd', 2, 'Default', `[app<${APP}>:8] exited with context domain:jetsam(1)`),
    line(40, 'runningboardd', 2, 'Default', `[app<${APP}.beta>:9] exited with context domain:jetsam(1)`),
    '{"count":5,"finished":1}',
  ].join('\n');
  const events = parseOsLog(text, { appId: APP, pids: new Set([7]) });
  expect(brief(events)).toEqual([
    ['message', 'no route to host', 1],
    ['crash', expect.stringContaining('NSRangeException'), 3],
    ['crash', expect.stringContaining('killed to free memory'), 1],
  ]);
  expect(events[0].time).toBe(Date.UTC(2026, 6, 16, 23, 19, 10, 595));
});

const WORDS_OF_A_CRASH = [
  'FATAL EXCEPTION: main',
  '*** *** ***',
  `ANR in ${APP}`,
  'Fatal signal 11',
  'Fatal error: nil',
  'Terminating app due to',
  `Kill '${APP}' (41)`,
  'a\u2028b: c',
];
const printed = fc
  .tuple(fc.constantFrom('x', ...WORDS_OF_A_CRASH), fc.string({ unit: 'grapheme' }))
  .map((parts) => parts.join(''));
const chatter = fc.array(fc.record({ pid: fc.constantFrom(41, 77), message: printed }), { maxLength: 12 });

test("whatever apps print, logcat gives this app's lines unchanged, and its one crash whole", () => {
  const report = ['FATAL EXCEPTION: main', `Process: ${APP}, PID: 41`, 'java.lang.Error: ours', '\tat a.B.c(B.java:1)'];
  fc.assert(
    fc.property(chatter, fc.nat(12), fc.string({ unit: 'binary' }), (lines, at, garbage) => {
      const rows = lines.map(({ pid, message }, index) => logcat(1 + index / 10, pid, 'E ReactNativeJS', message));
      // Other threads write between the lines of a report.
      report.forEach((line, index) => rows.splice(at + 2 * index, 0, logcat(3, 41, 'E AndroidRuntime', line)));
      const events = parseLogcat([...rows, `-${garbage}`].join('\r\n'), { appId: APP, pids: new Set() });
      const linesOf = (kind) => events.filter((event) => event.kind === kind).map((event) => event.lines);
      expect(linesOf('crash')).toEqual([report]);
      expect(linesOf('message')).toEqual(lines.filter(({ pid }) => pid === 41).map(({ message }) => [message]));
    }),
    { seed: 10, numRuns: 200 },
  );
});

test("whatever apps print, os_log gives this app's lines unchanged and no crash, wherever the text is cut", () => {
  fc.assert(
    fc.property(chatter, fc.nat(), (lines, cut) => {
      const rows = lines.map(({ pid: processID, message: eventMessage }) =>
        JSON.stringify({ timestamp: '2026-07-16 19:19:06.5-0400', category: 'javascript', processID, eventMessage }),
      );
      const text = rows.join('\n').slice(0, cut % 2000);
      const whole = lines.filter(({ pid }, index) => pid === 41 && text.split('\n')[index] === rows[index]);
      expect(brief(parseOsLog(text, { appId: APP, pids: new Set([41]) }))).toEqual(
        whole.map(({ message }) => ['message', message, 1]),
      );
    }),
    { seed: 10, numRuns: 200 },
  );
});
