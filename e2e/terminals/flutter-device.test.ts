import sharp from 'sharp';
import { describe, expect, test } from 'vitest';
import { startAdbServer, stubDevice } from '../stand-ins/adb-server.ts';
import { startEngine } from '../support/engine.ts';
import { DART, startFlutter } from './dart-support.ts';

/** Flutter puts a widget's label in content-desc, and a field's value in text. */
const node = (kind, bounds, { label = '', text = '', clickable = false, focused = false }) =>
  `<node text="${text}" resource-id="" class="android.${kind}" package="com.example.counter" content-desc="${label}" clickable="${clickable}" enabled="true" focusable="true" focused="${focused}" password="false" bounds="${bounds}" />`;

/** A phone that shows the counter app, and hands a touch on its button to `onAdd`. */
function counterPhone(model, onAdd = async () => {}) {
  const shown = { count: 0, name: '', focused: false };
  const hierarchy = () =>
    `<?xml version='1.0' encoding='UTF-8'?><hierarchy rotation="0"><node class="android.widget.FrameLayout" package="com.example.counter" enabled="true" bounds="[0,0][1200,3000]">${[
      node('view.View', '[100,300][1100,400]', { label: `Count: ${shown.count}` }),
      node('widget.EditText', '[100,600][1100,800]', { text: shown.name, clickable: true, focused: shown.focused }),
      node('widget.Button', '[400,1400][800,1600]', { label: 'Add', clickable: true }),
    ].join('')}</node></hierarchy>`;
  return stubDevice({
    answers: {
      'getprop ro.product.model': `${model}\n`,
      cat: hierarchy,
      screencap: () =>
        sharp({ create: { width: 1200, height: 3000, channels: 3, background: 'white' } })
          .png()
          .toBuffer(),
      'input text': ([, , text]) => void (shown.name += text.replaceAll('%s', ' ')),
      async 'input tap'([, , , y]) {
        shown.focused = y > 600 && y < 800;
        if (y < 1400 || y > 1600) return;
        shown.count++;
        await onAdd();
      },
    },
  });
}

describe.skipIf(!DART)('a Flutter app on an Android device', () => {
  test('is read and driven through its own device, with receipts', async () => {
    const other = counterPhone('Pixel 8');
    const phone = counterPhone('sdk_gphone64_arm64', () =>
      flutter.evaluate("print('added'); reportError('setState() called after dispose()')"),
    );
    await using adb = await startAdbServer({ other, phone });
    const env = { APPGLASS_DEVICES: 'android', ANDROID_ADB_SERVER_PORT: String(adb.port) };
    await using flutter = await startFlutter(['--name', 'sdk gphone64 arm64'], env);
    const { mcp, engine, program } = flutter;
    await expect.poll(() => engine.services.apps.pick({ device: 'a1' }).deviceId).toBe('phone');

    expect(await mcp.call('get_screen_state')).toMatch(/text "Count: 0"[^]*input[^]*button "Add"/);
    const receipt = await mcp.call('tap', { text: 'Add' });
    for (const part of ['"Count: 1"', 'added', 'setState() called after dispose()', 'lib/main.dart'])
      expect(receipt).toContain(part);
    const [ref] = /e\d+(?= input)/.exec(await mcp.call('get_screen_state'));
    expect(await mcp.call('input_text', { ref, text: 'Ada L' })).toContain('read back exactly');
    expect(await mcp.call('get_screen_state')).toContain('"Ada L"');
    expect(other.calls('input')).toEqual([]);

    // Between twins, only the log of the app's own process decides.
    const { pid } = engine.services.runtimes.list()[0].vm;
    adb.set('other', undefined);
    const twin = counterPhone('sdk_gphone64_arm64');
    twin.answers.logcat = `${Date.now() / 1000} ${pid} ${pid} I flutter : The Dart VM service is listening\n`;
    adb.set('twin', twin);
    await using second = await startEngine(env);
    await expect.poll(() => second.services.devices.list().length).toBe(2);
    const { address } = engine.features.terminals.dartApps.sessionOf(
      engine.features.terminals.terminals.get(program.session_id),
    );
    await second.mcp.call('rc_start', {
      command: 'echo',
      args: [`A Dart VM Service on sdk gphone64 arm64 is available at: ${address.httpUrl}`],
    });
    await expect.poll(() => second.services.apps.list().find(({ runtime }) => runtime)?.deviceId).toBe('twin');

    const crash = (id, name) =>
      ['FATAL EXCEPTION: main', `Process: com.example.${name}, PID: ${id}`, `java.lang.Error: in ${name}`]
        .map((line) => `${Date.now() / 1000} ${id} ${id} E AndroidRuntime: ${line}\n`)
        .join('');
    phone.answers.logcat = () => crash(pid, 'counter') + crash(pid + 1, 'other');
    expect(await mcp.call('get_logs', { source: 'native', device: 'a1' })).toMatch(/^l\d+ \S+ crash .*in counter$/);
    await program.send('q');
    await expect.poll(() => mcp.call('get_apps')).toMatch(/disconnected: crash .*in counter/);
  });
});
