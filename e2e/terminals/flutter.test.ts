import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { test as base, describe, expect } from 'vitest';
import { startEngine } from '../support/engine.ts';
import { perFile } from '../support/test.ts';
import { DART, startFlutter } from './dart-support.ts';

const startCounter = () => startFlutter(['--name', 'iPhone 16 Pro']);
const test = base.extend({
  flutter: perFile(startCounter),
  // For a test that edits, restarts or ends the app.
  own: async ({}, use) => {
    await using flutter = await startCounter();
    await use(flutter);
  },
});
const occurrences = (text, part) => text.split(part).length - 1;

/** A relay to a local port, whose connections the test can break. */
async function startRelay(port) {
  const sockets = [];
  const server = createServer((client) => {
    const upstream = connect(port, '127.0.0.1');
    for (const socket of [client, upstream]) sockets.push(socket.on('error', () => {}));
    client.pipe(upstream).pipe(client);
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const drop = () => sockets.splice(0).forEach((socket) => socket.destroy());
  return { port: server.address().port, drop, [Symbol.dispose]: () => (server.close(), drop()) };
}

describe.skipIf(!DART)('a Flutter app', () => {
  test('attaches from the console', async ({ flutter: { mcp, connection } }) => {
    expect(connection).toMatchObject({
      connected: true,
      ws_url: expect.stringMatching(/^ws:.*=\/ws$/),
      main_isolate_id: expect.stringMatching(/^isolates\//),
    });
    expect(await mcp.call('get_apps')).toMatch(/a1 .*counter.*iPhone 16 Pro/);
  });

  test('errors have their summary, widget, file and line', async ({ flutter: { mcp, program, evaluate } }) => {
    await evaluate("reportError('No Material widget found.'); reportError('A RenderFlex overflowed.', inBuild: false)");
    expect((await program.call('rc_flutter_drain_errors', { include_raw: true })).errors).toMatchObject([
      {
        stream: 'Extension',
        summary: 'No Material widget found.',
        widget: 'Column',
        file: 'lib/main.dart',
        line: 14,
        raw: { extensionKind: 'Flutter.Error' },
      },
      { summary: 'A RenderFlex overflowed.', widget: 'Column', file: 'lib/main.dart', line: 20 },
    ]);
    expect(await mcp.call('get_logs', { level: 'error' })).toMatch(
      /err +No Material widget found.\n +widget Column lib\/main.dart:20/,
    );
  });

  test("an uncaught error that only flutter's console shows is an error too", async ({
    flutter: { program, evaluate },
  }) => {
    const lines = [
      '[ERROR:flutter/runtime/dart_vm_initializer.cc(40)] Unhandled Exception: Bad state: late',
      '#0      load (package:counter/main.dart:8:3)',
    ];
    await evaluate(`print('${lines.map((line) => `E/flutter ( 981): ${line}`).join('\\n')}')`);
    await expect
      .poll(async () => (await program.call('rc_flutter_drain_errors')).errors)
      .toMatchObject([
        { stream: 'Console', message: 'Unhandled Exception: Bad state: late', file: 'lib/main.dart', line: 8 },
      ]);
  });

  test('the component tools read the widget inspector, and leave nothing in the app', async ({
    flutter: { mcp, evaluate },
  }) => {
    expect(await mcp.call('get_component_tree')).toBe(
      [
        'CounterApp lib/main.dart:10',
        ' Column lib/main.dart:20',
        '  Text "Count: 0" lib/main.dart:21',
        '  ElevatedButton #add lib/main.dart:22',
        '   Center lib/main.dart:24',
        '    Text "Add" lib/main.dart:23',
      ].join('\n'),
    );
    expect(await mcp.call('get_component_tree', { hideInternals: false, includeProps: true })).toMatch(
      / {3}RichText\n[^]*\{data: "Add"\}/,
    );
    expect(await mcp.call('get_component_tree', { maxDepth: 2, structureOnly: false })).toBe(
      'CounterApp 10x16.5 lib/main.dart:10\n Column 20x16.5 lib/main.dart:20 (+4 deeper)',
    );
    expect(await mcp.call('get_component_tree', { includeStyles: true })).toContain('{data: "Add"}');
    expect(await mcp.call('find_components', { pattern: '/button$/', includeLayout: true })).toBe(
      '1 found\nElevatedButton #add 22x16.5 lib/main.dart:22 in CounterApp > Column',
    );
    expect(await mcp.json('find_components', { pattern: 'Text', format: 'json', maxResults: 1 })).toMatchObject({
      omitted: 1,
      matches: [{ text: 'Count: 0' }],
    });
    expect(await mcp.json('find_components', { pattern: 'Text', format: 'json', summary: true })).toEqual({ Text: 2 });
    expect(await mcp.call('find_components', { pattern: 'Text', shortPath: false, visibleOnly: true })).toMatch(
      /in CounterApp > Column > ElevatedButton > Center\nnote Flutter does not say which widgets are visible/,
    );
    expect(await mcp.call('inspect_component', { componentName: 'Text', index: 1 })).toBe(
      'Text "Add" 23x16.5 lib/main.dart:23 (index 1 of 2)\nin … > Column > ElevatedButton > Center\nconstraints: BoxConstraints(0.0<=w<=400.0, h=16.5)\ndata: "Add"',
    );
    const button = (args) => mcp.call('inspect_component', { componentName: 'ElevatedButton', ...args });
    expect(await button({ includeChildren: true })).toMatch(/state: _Button.*\nchildren:\n Center .* \(\+1 deeper\)$/);
    expect(await button({ includeState: false })).not.toContain('state');
    await expect(mcp.call('inspect_component', { componentName: 'Colum' })).rejects.toThrow('Nearest: Column');
    expect(await evaluate('openGroups.length')).toBe('0');
  });

  test('a reload is typed, and a failure never passes for the success before it', async ({
    own: { mcp, program, edit, evaluate },
  }) => {
    await evaluate('count = 5; settings');
    edit('lib/main.dart', "'Counter'", "'Tally'");
    expect(await program.call('rc_flutter_hot_reload')).toEqual({
      success: true,
      libraries_reloaded: 1,
      duration_ms: 1033,
    });
    expect(await evaluate("'${title()} $count'")).toBe('Tally 5');

    edit('lib/main.dart', 'final int retries = 3;', '// no fields');
    await expect(mcp.call('reload_app')).rejects.toMatchObject({
      code: 'reload_failed',
      text: expect.stringContaining('Const class cannot remove fields'),
      hint: expect.stringContaining('restart: true'),
    });

    edit('lib/main.dart', '// no fields', 'final int retries = ;');
    const failure = await mcp.raw('rc_flutter_hot_reload', { session_id: program.session_id });
    expect(failure.isError).toBe(true);
    expect(JSON.parse(failure.content[0].text)).toMatchObject({
      success: false,
      reason: expect.stringMatching(/^lib\/main.dart:9:\d+: Error: /),
      console_excerpt: expect.stringContaining('Try again'),
    });
    edit('lib/main.dart', 'retries = ;', 'retries = 3;');
    expect(await mcp.call('reload_app')).toBe('Hot reloaded 1 library in 1033 ms; state was kept.');
  });

  test.skipIf(process.platform === 'win32')(
    'a reload that outlasts timeout_ms fails, and its late verdict does not pass for the next',
    async ({ flutter: { engine, mcp, program } }) => {
      const { cursor: since_cursor } = await program.call('rc_read_stream');
      const { pid } = engine.services.runtimes.list()[0].vm;
      process.kill(pid, 'SIGSTOP');
      let next;
      try {
        await expect(program.call('rc_flutter_hot_reload', { timeout_ms: 20 })).rejects.toThrow('no verdict in 20 ms');
        await program.wait('Performing hot reload');
        next = program.call('rc_flutter_hot_reload', { timeout_ms: 80_000 });
        await mcp.call('get_apps');
      } finally {
        process.kill(pid, 'SIGCONT');
      }
      expect(await next).toMatchObject({ success: true });
      expect(occurrences((await program.call('rc_read_stream', { since_cursor })).text, 'Reloaded 1')).toBe(2);
    },
  );

  test('a hot restart is followed to the new isolate, whoever starts it', async ({
    own: { mcp, program, evaluate, connection },
  }) => {
    const [, collect] = /collect: "(\w+)"/.exec(
      await evaluate('count = 5; Future.delayed(Duration(hours: 1))', { timeoutMs: 1 }),
    );
    expect(await mcp.call('reload_app', { restart: true })).toContain('Hot restarted in 1204 ms (epoch 2)');
    expect(await evaluate('count + 6 * 7')).toBe('42');
    await expect(mcp.call('execute_in_app', { collect })).rejects.toMatchObject({ code: 'unknown_handle' });
    expect((await program.call('rc_flutter_connect')).main_isolate_id).not.toBe(connection.main_isolate_id);

    await program.send('R');
    await expect.poll(() => mcp.call('get_logs', { epoch: 3 })).toContain('app started');
    expect(await evaluate('title()')).toBe('Counter');
  });

  test('a run that the developer started attaches by any form of its URL, and reloads through its tool', async ({
    own: { program, edit },
  }) => {
    const { ws_url, http_url, devtools_url } = await program.call('rc_flutter_endpoints');
    await using engine = await startEngine();
    const { mcp } = engine;
    for (const url of [http_url, http_url.slice(0, -1), ws_url, devtools_url])
      expect(await mcp.call('connect_app', { url })).toMatch(/^a1 .*counter/);
    await expect(mcp.call('connect_app', { url: http_url.replace(/\/[\w-]+=/, '/wrong=') })).rejects.toMatchObject({
      code: 'no_vm',
    });
    expect(await mcp.call('reload_app', { restart: true })).toContain('Hot restarted');
    edit('lib/main.dart', "'Counter'", "'Counter' +");
    await expect(mcp.call('reload_app')).rejects.toThrow('Unable to reload sources');
    edit('lib/main.dart', "'Counter' +", "'Counter'");
    expect(await mcp.call('reload_app')).toContain('Hot reloaded');
  });

  test('after a broken connection, each line is there once', async ({ flutter: { program, evaluate } }) => {
    const url = new URL((await program.call('rc_flutter_endpoints')).ws_url);
    using relay = await startRelay(Number(url.port));
    await using engine = await startEngine();
    url.port = relay.port;
    await engine.mcp.call('connect_app', { url: url.href });
    await evaluate("print('before-pay')");
    await expect.poll(() => engine.mcp.call('get_logs')).toContain('before-pay');
    relay.drop();
    await evaluate("print('after-pay')");
    await expect.poll(() => engine.mcp.call('get_logs')).toContain('after-pay');
    const logs = await engine.mcp.call('get_logs');
    expect([occurrences(logs, 'before-pay'), occurrences(logs, 'after-pay'), occurrences(logs, '-pay (x')]).toEqual([
      1, 1, 0,
    ]);
    expect(await engine.mcp.call('execute_in_app', { expression: '6 * 7' })).toBe('42');
  });

  test('the next run is the same app', async ({ own: { program, start, evaluate } }) => {
    await program.send('q');
    await program.exited();
    await expect(program.call('rc_flutter_hot_reload')).rejects.toMatchObject({ code: 'app_gone' });
    expect(await (await start()).call('rc_flutter_connect')).toMatchObject({ app: 'a1' });
    expect(await evaluate('title()')).toBe('Counter');
  });

  test('machine mode', async () => {
    await using flutter = await startFlutter(['--machine']);
    const { mcp, program, edit } = flutter;
    expect(await program.call('rc_flutter_hot_reload')).toMatchObject({ success: true, libraries_reloaded: 1 });
    expect(await mcp.call('reload_app', { restart: true })).toContain('epoch 2');
    edit('lib/main.dart', "'Counter'", "'Counter' +");
    await expect(mcp.call('reload_app')).rejects.toThrow(/lib\/main.dart:5:\d+: Error/);
  });
});
