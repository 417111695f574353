import type { System } from '../../system/system.ts';
import type { Command } from '../shell.ts';
import { fail, lines, operands, option, subcommands } from './kit.ts';

const SYSTEM_PACKAGES = ['android', 'com.android.launcher3', 'com.google.android.permissioncontroller'];
const REQUEST_PERMISSIONS = 'android.content.pm.action.REQUEST_PERMISSIONS';
const VALUED_FLAGS = ['-a', '-d', '-n', '-c', '-p', '-f', '-t', '--user'];

/** `am`, `pm`, `monkey` and `pidof`, over the phone's one app. */
export function appCommands(system: System): Record<string, Command> & { pm: (args: string[]) => ReturnType<Command> } {
  const { app, logcat } = system;
  const { packageName } = app;
  const activity = `${packageName}/.MainActivity`;
  const isApp = (name?: string) => system.isInstalled && name === packageName;
  const needApp = (name: string) => isApp(name) || fail(`Failure [package ${name} not found]`);

  async function start(...args: string[]) {
    const [action, url, component] = ['-a', '-d', '-n'].map((flag) => option(args, flag));
    const fields = Object.entries({ act: action, dat: url, cmp: component }).filter(([, value]) => value);
    const starting = `Starting: Intent { ${fields.map((field) => field.join('=')).join(' ')} }`;
    if (action === REQUEST_PERMISSIONS) {
      void system.requestPermission(url ?? 'android.permission.CAMERA');
      return lines([starting]);
    }
    const named =
      component?.split('/')[0] ??
      option(args, '-p') ??
      args.find((arg, at) => !arg.startsWith('-') && !VALUED_FLAGS.includes(args[at - 1] ?? ''));
    if (component && !(isApp(named) && component.endsWith('.MainActivity')))
      return lines([starting, 'Error type 3', `Error: Activity class {${component}} does not exist.`]);
    if (named ? !isApp(named) : !url || !system.isInstalled || !app.handlesLink(url))
      return lines([starting, 'Error: Activity not started, unable to resolve Intent']);
    if (args.includes('-S')) app.stop();
    const began = performance.now();
    const wasRunning = Boolean(app.pid);
    const launched = system.launch(url);
    const warning = wasRunning
      ? [
          `Warning: Activity not started, ${url ? 'intent has been delivered to currently running top-most instance.' : 'its current task has been brought to the front'}`,
        ]
      : [];
    if (!args.includes('-W')) return lines([starting, ...warning]);
    const state = await launched;
    const ms = Math.round(performance.now() - began);
    return lines([
      starting,
      ...warning,
      'Status: ok',
      `LaunchState: ${state}`,
      `Activity: ${activity}`,
      `TotalTime: ${ms}`,
      `WaitTime: ${ms}`,
      'Complete',
    ]);
  }

  const pm = subcommands({
    list(_kind, ...args) {
      const all = [...(args.includes('-3') ? [] : SYSTEM_PACKAGES), ...(system.isInstalled ? [packageName] : [])];
      return lines(all.filter((name) => name.includes(operands(args)[0] ?? '')).map((name) => `package:${name}`));
    },
    path: (name) => (isApp(name) ? `package:/data/app/${packageName}/base.apk\n` : 1),
    clear(name) {
      if (!isApp(name)) fail('Failed');
      system.clearData();
      return 'Success\n';
    },
    uninstall(...args) {
      if (!args.some(isApp)) fail('Failure [DELETE_FAILED_INTERNAL_ERROR]');
      system.isInstalled = false;
      system.clearData();
      return 'Success\n';
    },
    'install-existing'(name) {
      if (name !== packageName) fail(`Package ${name} doesn't exist`);
      system.isInstalled = true;
      system.configure({});
      return `Package ${name} installed for user: 0\n`;
    },
    install: () => fail('Failure [INSTALL_FAILED_NO_MATCHING_ABIS: the virtual phone runs no native code]'),
    grant: (name, permission) => void (needApp(name) && system.setPermission(permission, true)),
    revoke: (name, permission) => void (needApp(name) && system.setPermission(permission, false)),
    'resolve-activity': (...args) =>
      args.some(isApp)
        ? lines(['priority=0 preferredOrder=0 match=0x108000 specificIndex=-1 isDefault=false', activity])
        : 'No activity found\n',
  });

  function resizeTask(_id: string, ...edges: string[]) {
    const [x = NaN, y = NaN, right = NaN, bottom = NaN] = edges.map(Number);
    if (!(x >= 0 && y >= 0 && right > x && bottom > y)) fail('Error: invalid input bounds');
    system.configure({ taskPx: { x, y, width: right - x, height: bottom - y } });
  }

  return {
    pidof: (args) => (app.pid && args.includes(packageName) ? `${app.pid}\n` : 1),
    monkey(args) {
      if (!args.some(isApp)) fail('** No activities found to run, monkey aborted.');
      void system.launch();
      return 'Events injected: 1\n';
    },
    log: (args) => logcat.write('I', option(args, '-t') ?? 'log', args.at(-1) ?? '', app.pid ?? 0),
    am: subcommands({
      start,
      'start-activity': start,
      'get-current-user': () => '0\n',
      task: (...args) => subcommands({ resize: resizeTask })(args),
      'force-stop': (name) => void (isApp(name) && app.stop()),
      crash: (name) =>
        void (
          isApp(name) && system.crash('android.app.RemoteServiceException$CrashedByAdbException: shell-induced crash')
        ),
    }),
    // The phone has one user.
    pm: (args) => pm(args.filter((arg, at) => arg !== '--user' && args[at - 1] !== '--user')),
  };
}
