import { once } from 'node:events';
import { createServer } from 'node:http';
import { test as base, describe, expect } from 'vitest';
import { freePort } from '../../main/base/ports.ts';
import { connectMcp } from '../support/mcp.ts';
import { perFile } from '../support/test.ts';
import { DART, startDart } from './dart-support.ts';

async function startPlain() {
  const dart = await startDart('plain', 'dart', ['--enable-vm-service=0/127.0.0.1', 'main.dart']);
  await expect.poll(() => dart.mcp.call('get_apps'), { timeout: 80_000 }).toMatch(/main.*\bconnected/s);
  return dart;
}

const test = base.extend({
  dart: perFile(startPlain),
  // For a test that needs the program as it started, or ends it.
  own: async ({}, use) => {
    await using dart = await startPlain();
    await use(dart);
  },
});

describe.skipIf(!DART)('a plain Dart program on a real VM', () => {
  test('attaches by itself, with what it logged before', async ({ own: { mcp, program } }) => {
    await expect.poll(() => mcp.call('get_logs')).toContain('started');
    const logs = await mcp.call('get_logs');
    expect(logs).toContain('[shop] booted');
    expect(logs).not.toContain('listening on');
    const endpoints = await program.call('rc_flutter_endpoints');
    expect(endpoints.ws_url).toBe(`${endpoints.http_url.replace('http', 'ws')}ws`);
    expect(await program.call('rc_status')).toMatchObject({ app: 'a1', flutter: { ws_url: endpoints.ws_url } });
  });

  test.for([
    ['6 * 7', '42'],
    ['int square(int x) { return x * x; }\nsquare(4)', '16'],
    ["'ż' * 300", 'ż'.repeat(300)],
    ["{'a': [1, 2], 'b': null}", '{a: [1, 2], b: null}'],
    ['Cart()', 'Cart {owner: "Ada", items: <List of 2>}'],
    ["print('void')", 'null'],
    ['var sum = 0; // a comment; with a semicolon\nfor (var i = 0; i < 4; i++) { sum += i; }\nsum;', '6'],
    ["if (count > 99) { return 'many'; } else { count = count; }", 'null'],
    ["int a = 2; final url = 'http://x/${{'k': a}['k']};'; url", 'http://x/2;'],
    ["'''a\nb'''.length + r'''\\\n'''.length", '5'],
    ['Future.delayed(Duration(milliseconds: 20), () => 7)', '7'],
    ["final a = await Future.value('x'); a * 200", 'x'.repeat(200)],
    ['await Future.value([Cart().owner])', '[Ada]'],
  ])('evaluates %s', async ([code, value], { dart }) => {
    expect(await dart.evaluate(code)).toBe(value);
  });

  test('tells compile errors from throws, and survives a failed future', async ({
    dart: { evaluate, program, mcp },
  }) => {
    await expect(evaluate('count++; nope')).rejects.toMatchObject({
      code: 'compile_error',
      text: expect.stringContaining("nothing ran: Undefined name 'nope'.\n"),
    });
    for (const code of ['fail()', 'Future(fail)', 'await null; fail()'])
      await expect(evaluate(code)).rejects.toMatchObject({
        code: 'threw',
        text: expect.stringContaining('Bad state: out of stock  main.dart:17'),
      });
    await expect(evaluate("Future.error('at once')")).rejects.toThrow('at once');
    expect(await program.call('rc_flutter_eval', { expression: 'count' })).toMatchObject({
      kind: 'Instance',
      valueAsString: '0',
    });
    const failure = await mcp.raw('rc_flutter_eval', { session_id: program.session_id, expression: 'nope' });
    expect([failure.isError, JSON.parse(failure.content[0].text).eval_kind]).toEqual([true, 'CompilationError']);
  });

  test('a pending future is collected later', async ({ dart: { evaluate, mcp } }) => {
    const [, collect] = /collect: "(\w+)"/.exec(await evaluate('gate.future', { timeoutMs: 50 }));
    await evaluate("gate.complete('opened')");
    expect(await mcp.call('execute_in_app', { collect })).toBe('opened');
  });

  test('logs are whole, and each caller drains its own', async ({ dart: { evaluate, program, engine, mcp } }) => {
    await program.call('rc_flutter_drain_logs');
    await evaluate(
      "log('a' * 400 + 'END', level: 900); log('failed', error: StateError('boom'), stackTrace: StackTrace.current); stderr.writeln('to stderr')",
    );
    await expect.poll(() => mcp.call('get_logs')).toContain('to stderr');
    expect((await program.call('rc_flutter_drain_logs')).logs).toMatchObject([
      { stream: 'Logging', level: 'warn', message: `${'a'.repeat(400)}END` },
    ]);
    expect((await program.call('rc_flutter_drain_errors')).errors.map(({ message }) => message)).toEqual([
      'failed\nBad state: boom',
      'to stderr',
    ]);
    expect((await program.call('rc_flutter_drain_errors')).count).toBe(0);

    await using other = await connectMcp(engine.info, 'other agent');
    const { session_id } = program;
    expect((await other.json('rc_flutter_drain_errors', { session_id })).count).toBe(2);
    await other.call('rc_flutter_connect', { session_id, subscribe: false });
    expect((await other.json('rc_flutter_drain_logs', { session_id })).count).toBe(0);
  });

  test('a long drain comes in pages, with nothing lost', async ({ dart: { evaluate, program } }) => {
    await program.call('rc_flutter_drain_logs');
    await evaluate("for (var i = 0; i < 400; i++) print('line $i')");
    const messages = [];
    await expect
      .poll(async () =>
        messages.push(...(await program.call('rc_flutter_drain_logs')).logs.map(({ message }) => message)),
      )
      .toBe(400);
    expect(messages).toEqual(Array.from({ length: 400 }, (_, index) => `line ${index}`));
  });

  test('requests come from the HTTP profile', async ({ dart: { evaluate, mcp }, onTestFinished }) => {
    const server = createServer((request, response) => {
      response
        .writeHead(201, { 'content-type': 'application/json' })
        .end(request.url === '/big' ? Buffer.alloc(2_000_000, 255) : '{"pet":"żółw"}');
    }).listen(0, '127.0.0.1');
    onTestFinished(() => void server.close().closeAllConnections());
    await once(server, 'listening');
    const origin = `http://127.0.0.1:${server.address().port}`;
    expect(await evaluate(`post('${origin}/pets', '{"name":"猫"}')`)).toBe('201');
    await evaluate(`post('${origin}/big', '{}')`);
    await expect(evaluate(`post('http://127.0.0.1:${await freePort()}/down', '{}')`)).rejects.toThrow(
      'SocketException',
    );

    // A call waits only so long for a busy VM to hand over its profile.
    await expect.poll(() => mcp.call('get_network_requests')).toMatch(/r3 .*\/down.*Connection refused/);
    expect(await mcp.call('get_network_requests')).toMatch(/r1 .*POST .*\/pets.* 201/);
    const details = await mcp.call('get_request_details', { requestId: 'r1' });
    for (const part of ['猫', 'żółw', 'Bearer [secret:']) expect(details).toContain(part);
    expect(await mcp.call('get_request_details', { requestId: 'r2' })).toMatch(/binary|over 1 MB/);
    await evaluate(`post('${origin}/gql', '{"operationName":"LoadPets"}')`);
    await expect
      .poll(() => mcp.call('search_network', { urlPattern: 'loadpets' }))
      .toMatch(/r4 POST \/gql LoadPets 201/);
    await expect(mcp.call('network_mock', { action: 'add', url: '/pets', status: 500 })).rejects.toThrow(/Dart|dart/);
  });

  test('a credential is captured unread', async ({ dart: { evaluate, mcp } }) => {
    const capture = (expression) => mcp.call('vault_capture', { expression, origin: 'http://127.0.0.1:1' });
    expect(await capture("Future.value('kept-in-dart-${6 * 7}')")).toMatch(/^Captured captured-1/);
    expect(await evaluate("'kept-in-dart-${6 * 7}'")).toBe('[secret:captured-1]');
    await expect(capture('Cart()')).rejects.toMatchObject({ code: 'not_a_secret' });
  });

  test('reloads in the VM, and says why not', async ({ dart: { evaluate, edit, mcp, program } }) => {
    edit('main.dart', "'hello'", "'hi' +");
    await expect(mcp.call('reload_app')).rejects.toMatchObject({
      code: 'reload_failed',
      text: expect.stringMatching(/main.dart:15:\d+: Error/),
    });
    expect(await evaluate('greeting()')).toBe('hello');
    edit('main.dart', "'hi' +", "'hi'");
    expect(await program.call('rc_flutter_hot_reload')).toMatchObject({ success: true });
    expect(await evaluate('greeting()')).toBe('hi');
    await expect(mcp.call('reload_app', { restart: true })).rejects.toMatchObject({ code: 'unsupported' });
    await expect(mcp.call('get_component_tree')).rejects.toThrow('no widgets');
  });

  test('a dead VM is an error, and its history stays', async ({ own: { evaluate, mcp, program } }) => {
    const { http_url } = await program.call('rc_flutter_endpoints');
    await expect.poll(() => mcp.call('get_logs')).toContain('[shop] booted');
    await program.call('rc_stop');
    await expect(evaluate('1')).rejects.toMatchObject({ code: 'app_gone' });
    await expect(mcp.call('connect_app', { url: http_url })).rejects.toMatchObject({ code: 'no_vm' });
    expect(await mcp.call('search_logs', { text: 'booted' })).toContain('[shop] booted');
  });
});
