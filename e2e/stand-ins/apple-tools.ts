// Stands in for xcrun, axe, idb and pymobiledevice3, behind apple-tool.sh. It accepts only exact command lines, and
// answers in those programs' formats. `mac.gestures` gets the touches that reach the simulator, one list for each process.
import { once } from 'node:events';
import { existsSync, writeFileSync } from 'node:fs';
import net from 'node:net';
import path from 'node:path';

const USAGE_ERROR = 64;
const HOLES = { ANY: '.+', UDID: '[\\w-]+', BOOTED: '[\\w-]+', INT: '\\d+', NUMBER: '\\d+(\\.\\d+)?' };

function fail(message, exitCode = 1): never {
  throw Object.assign(new Error(message), { exitCode });
}

const simctlError = (domain, code, message) =>
  fail(`An error was encountered processing the command (domain=${domain}, code=${code}):\n${message}`);
const simulatorOf = (mac, udid) =>
  Object.values<any>(mac.devices)
    .flat()
    .find((device) => device.udid === udid) ?? fail(`Invalid device: ${udid}`);
const plistOf = (mac, id, indent) =>
  [
    `ApplicationType = ${mac.apps[id].type};`,
    `CFBundleExecutable = ${mac.apps[id].executable};`,
    `CFBundleIdentifier = "${id}";`,
  ]
    .map((line) => indent + line)
    .join('\n');
const result = (file, value) => writeFileSync(file, JSON.stringify({ info: { outcome: 'success' }, result: value }));
const done = () => {};

const hasXcode27 = (mac) => Number.parseInt(mac.xcode) >= 27;
const isAxeFrom = (mac, version) => mac.axe.localeCompare(version, 'en', { numeric: true }) >= 0;
const isOldCompanion = (mac) => mac.companionBuilt.endsWith('2022');

/** Under Xcode 27, the programs from before it report success and deliver nothing. */
function touch(mac, program, points) {
  const isDropped = hasXcode27(mac) && (program === 'axe' ? !isAxeFrom(mac, '1.8') : isOldCompanion(mac));
  if (!isDropped) mac.gestures.push(points.map((point) => point.map(Number)));
}

/** AXe and idb share this: whole steps of `delta`, and coordinates that are no numbers when not even one fits. */
function swipe(mac, program, words, delta) {
  const [x, y, endX, endY] = words.map(Number);
  const steps = Math.floor(Math.hypot(endX - x, endY - y) / delta);
  const at = (_, step) => [x + ((endX - x) / steps) * step, y + ((endY - y) / steps) * step];
  touch(mac, program, Array.from({ length: steps + 1 }, at));
}

/** Until its accessibility service has woken, a simulator gives one application with no size. */
const treeOf = (mac) =>
  mac.emptyReads-- > 0 ? [{ type: 'Application', frame: { x: 0, y: 0, width: 0, height: 0 }, children: [] }] : mac.tree;

function axeBatch(mac, steps) {
  if (!isAxeFrom(mac, '1.5')) fail("Error: Unexpected argument 'batch'", USAGE_ERROR);
  const usage = isAxeFrom(mac, '1.7') ? /^tap -x (\d+) -y (\d+) --tap-style physical$/ : /^tap -x (\d+) -y (\d+)$/;
  const pointOf = (step, at) => usage.exec(step)?.slice(1) ?? fail(`Error: Step ${at + 1} failed: [tap]`);
  touch(mac, 'axe', steps.trim().split('\n').map(pointOf));
}

const commandsOf = (mac, stdin) => ({
  'xcrun xcodebuild -version': () => `Xcode ${mac.xcode}\nBuild version 17F42`,
  'xcrun open -a Simulator --args -CurrentDeviceUDID UDID': () =>
    hasXcode27(mac) ? fail("Unable to find application named 'Simulator'") : void (mac.window = 'Simulator'),
  'xcrun open -b com.apple.dt.Devices': () =>
    hasXcode27(mac) ? void (mac.window = 'Device Hub') : fail('LSCopyApplicationURLsForBundleIdentifier() failed'),
  'xcrun simctl list devices -j': () => JSON.stringify({ devices: mac.devices }, null, 2).replaceAll('/', '\\/'),
  'xcrun simctl bootstatus UDID -b': (udid) => void (simulatorOf(mac, udid).state = 'Booted'),
  'xcrun simctl shutdown BOOTED': (udid) => void (simulatorOf(mac, udid).state = 'Shutdown'),
  'xcrun simctl io BOOTED screenshot --type=png ANY'(_udid, file) {
    writeFileSync(file, mac.screen);
    fail('Note: No display specified. Defaulting to display: 1 (screenID: 1, name: LCD)', 0);
  },
  'xcrun simctl listapps BOOTED': () =>
    `{\n${Object.keys(mac.apps)
      .map((id) => `    "${id}" =     {\n${plistOf(mac, id, '        ')}\n    };\n`)
      .join('')}}`,
  'xcrun simctl appinfo BOOTED ANY': (_udid, id) => `{\n${plistOf(mac, id, '    ')}\n}`,
  'xcrun simctl get_app_container BOOTED ANY app': () => mac.bundle,
  'xcrun simctl install BOOTED ANY': (_udid, bundle) =>
    existsSync(path.join(bundle, 'Info.plist')) ? undefined : simctlError('IXErrorDomain', 13, 'Missing bundle ID.'),
  'xcrun simctl uninstall BOOTED ANY': done,
  'xcrun simctl launch BOOTED ANY'(_udid, id) {
    if (!mac.apps[id]) simctlError('FBSOpenApplicationServiceErrorDomain', 4, `The request to open "${id}" failed.`);
    mac.apps[id].isRunning = true;
    return `${id}: 4321`;
  },
  'xcrun simctl terminate BOOTED ANY'(_udid, id) {
    if (!mac.apps[id]?.isRunning)
      simctlError('NSPOSIXErrorDomain', 3, 'Application termination failed.\n\tfound nothing to terminate');
    mac.apps[id].isRunning = false;
  },
  'xcrun simctl openurl BOOTED ANY': (_udid, url) =>
    /^(demo|https):/.test(url)
      ? undefined
      : simctlError('NSOSStatusErrorDomain', -10814, `Simulator device failed to open ${url}.`),
  'xcrun simctl ui BOOTED appearance light|dark': done,
  'xcrun simctl privacy BOOTED grant|revoke contacts|location|photos|microphone ANY': done,
  'xcrun simctl location BOOTED set -?[\\d.]+,-?[\\d.]+': done,
  'xcrun simctl location BOOTED clear': done,
  'xcrun simctl spawn BOOTED notifyutil -p com.apple.UIKit.SimulatorShake': done,
  'xcrun simctl spawn BOOTED defaults read com.apple.backboardd BKDigitizerPersistentServiceProperties': () =>
    mac.orientation
      ? `(\n  {\n    props = {\n      GraphicsOrientation = ${mac.orientation};\n    };\n  }\n)`
      : fail('The domain/default pair does not exist'),
  'xcrun simctl spawn BOOTED log show --style ndjson --info --start|--last ANY --predicate ANY': (
    udid,
    _since,
    predicate,
  ) =>
    [
      `Filtering the log data using "${predicate}"`,
      ...(simulatorOf(mac, udid).log ?? []).map((entry) => JSON.stringify(entry)),
      '{"count":0,"finished":1}',
    ].join('\n'),

  'xcrun devicectl list devices --json-output ANY': (file) => result(file, { devices: mac.coreDevices }),
  'xcrun devicectl device info apps --json-output ANY --device ANY --include-all-apps': (file) =>
    result(file, {
      apps: [
        {
          bundleIdentifier: 'com.example.shop',
          url: 'file:///private/var/containers/Bundle/Application/1/Shop.app/',
          defaultApp: false,
        },
      ],
    }),
  'xcrun devicectl device info processes --json-output ANY --device ANY': (file) =>
    result(file, {
      runningProcesses: ['PlugIns/Widget.appex/Widget', 'Shop'].map((name, at) => ({
        executable: `file:///private/var/containers/Bundle/Application/1/Shop.app/${name}`,
        processIdentifier: 700 + at,
      })),
    }),
  'xcrun devicectl device install|uninstall app --json-output ANY --device ANY ANY': (file) => result(file, {}),
  'xcrun devicectl device process launch --json-output ANY --device ANY ANY': (file) =>
    result(file, { process: { processIdentifier: 701 } }),
  'xcrun devicectl device process launch --json-output ANY --device ANY --payload-url ANY ANY': (file) =>
    result(file, { process: { processIdentifier: 701 } }),
  'xcrun devicectl device process terminate --json-output ANY --device ANY --pid INT': (file) => result(file, {}),

  'axe --version': () => mac.axe,
  'axe batch --stdin --udid BOOTED': () => axeBatch(mac, stdin),
  'axe --help': () => `SUBCOMMANDS:\n  describe-ui\n  tap\n${isAxeFrom(mac, '1.5') ? '  batch\n' : ''}  swipe`,
  'axe tap --help': () =>
    `USAGE: axe tap [-x <x>] [-y <y>] ${isAxeFrom(mac, '1.7') ? '[--tap-style <tap-style>] ' : ''}--udid <udid>`,
  'axe describe-ui --udid BOOTED': () =>
    `objc[77]: Class FBProcess is implemented in both\n${JSON.stringify(treeOf(mac), null, 2)}`,
  [`axe tap -x INT -y INT ${isAxeFrom(mac, '1.7') ? '--tap-style physical ' : ''}--udid BOOTED`](x, y) {
    touch(mac, 'axe', [[x, y]]);
    return '✓ Tap completed successfully';
  },
  'axe touch -x INT -y INT --down --up --delay NUMBER --udid BOOTED': done,
  'axe swipe --start-x INT --start-y INT --end-x INT --end-y INT --duration NUMBER --udid BOOTED': (...words) =>
    swipe(mac, 'axe', words, 50),
  'axe swipe --start-x INT --start-y INT --end-x INT --end-y INT --duration NUMBER --delta NUMBER --udid BOOTED': (
    ...words
  ) => swipe(mac, 'axe', words, words[5]),
  'axe type --stdin --udid BOOTED': () =>
    /^[ -~]*$/.test(stdin) ? undefined : fail('Error: Unsupported characters found'),
  'axe key INT --udid BOOTED': done,
  'axe key-sequence --keycodes [\\d,]+ --delay NUMBER --udid BOOTED': done,
  'axe key-combo --modifiers [\\d,]+ --key INT --udid BOOTED': done,
  'axe button home|lock|side-button|siri|apple-pay --udid BOOTED': done,
  'axe button home|lock|side-button|siri|apple-pay --duration NUMBER --udid BOOTED': done,

  'idb_companion --version': () => JSON.stringify({ build_time: '08:41:50', build_date: mac.companionBuilt }),
  'idb ui --help': () =>
    `usage: idb ui {describe-all,tap,button,text,key,key-sequence,swipe${mac.isOldIdb ? '' : ',multi-tap,pinch'}}`,
  'idb ui describe-all --nested --udid BOOTED': () => JSON.stringify(treeOf(mac)),
  'idb ui tap INT INT --udid BOOTED': (x, y) => touch(mac, 'idb', [[x, y]]),
  'idb ui multi-tap INT INT --count INT --udid BOOTED': (x, y, count) =>
    mac.isOldIdb ? fail("invalid choice: 'multi-tap'", 2) : touch(mac, 'idb', Array(Number(count)).fill([x, y])),
  'idb ui tap INT INT --duration NUMBER --udid BOOTED': done,
  'idb ui swipe INT INT INT INT --duration NUMBER --udid BOOTED': (...words) => swipe(mac, 'idb', words, 10),
  'idb ui swipe INT INT INT INT --duration NUMBER --delta INT --udid BOOTED': (...words) =>
    swipe(mac, 'idb', words, words[5]),
  'idb ui pinch INT INT NUMBER --duration NUMBER --radius INT --udid BOOTED': done,
  'idb ui text --udid BOOTED -- ANY': done,
  'idb ui key INT --udid BOOTED': done,
  'idb ui button APPLE_PAY|HOME|LOCK|SIDE_BUTTON|SIRI --udid BOOTED': done,

  'pymobiledevice3 usbmux list': () => JSON.stringify(mac.usbDevices, null, 4),
  'pymobiledevice3 developer dvt screenshot ANY --udid ANY': (file) =>
    mac.lacksDiskImage
      ? fail(
          '2026-01-05 10:00:00 mac pymobiledevice3.__main__[90] ERROR Failed to start service. Make sure the DeveloperDiskImage is mounted',
          0,
        )
      : writeFileSync(file, mac.screen),
  'pymobiledevice3 developer core-device universal-hid-service tap --udid ANY -- INT INT': done,
  'pymobiledevice3 developer core-device universal-hid-service drag --udid ANY -- INT INT INT INT': done,
  'pymobiledevice3 developer core-device hid button home press --udid ANY': done,
  'pymobiledevice3 apps list --udid ANY': () => JSON.stringify({ 'com.example.shop': { ApplicationType: 'User' } }),
  'pymobiledevice3 apps install|uninstall ANY --udid ANY': done,
  'pymobiledevice3 developer dvt launch ANY --udid ANY': () => 'Process launched with pid 512',
  'pymobiledevice3 developer dvt process-id-for-bundle-id ANY --udid ANY': () => '512',
  'pymobiledevice3 developer dvt kill INT --udid ANY': done,
});

function answer(mac, words, stdin) {
  const commands = commandsOf(mac, stdin);
  const fits = (parts) =>
    parts.length === words.length &&
    parts.every((part, at) => new RegExp(`^(${HOLES[part] ?? part})$`, 's').test(words[at]));
  const usage = Object.keys(commands).find((line) => fits(line.split(' ')));
  if (mac.lacksXcode && words[0] === 'xcrun')
    fail('xcrun: error: unable to find utility "simctl", not a developer tool or in PATH', 72);
  if (!usage) fail(`Error: unexpected arguments ${JSON.stringify(words)}`, USAGE_ERROR);
  const parts = usage.split(' ');
  if (parts.includes('BOOTED') && simulatorOf(mac, words[parts.indexOf('BOOTED')]).state !== 'Booted')
    simctlError('com.apple.CoreSimulator.SimError', 405, 'Unable to lookup in current state: Shutdown');
  return commands[usage](...words.filter((_, at) => parts[at] in HOLES)) ?? '';
}

/** Answers from `mac`, which a test may change at any time. `mac.onCall` sees each command line first. */
export async function startAppleTools(mac) {
  const calls = [];
  const server = net.createServer((socket) => {
    let request = '';
    socket.setEncoding('utf8').on('error', () => {});
    socket.on('data', (chunk: string) => {
      request += chunk;
      if (!request.endsWith('\0\x01\0')) return;
      const [stdin, ...words] = request.split('\0').slice(0, -2);
      calls.push({ words, stdin });
      try {
        mac.onCall?.(words.join(' '));
        socket.end(`0\0${answer(mac, words, stdin)}\0\0`);
      } catch ({ exitCode = 1, message }) {
        socket.end(`${exitCode}\0\0${message}\0`);
      }
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    calls,
    port: (server.address() as net.AddressInfo).port,
    [Symbol.asyncDispose]: () => once(server.close(), 'close'),
  };
}
