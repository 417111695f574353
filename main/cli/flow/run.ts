import { randomUUID } from 'node:crypto';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import { escapeControls } from '../../../shared/controls.ts';
import type { FlowReport, StepReport } from '../../../shared/dashboard/flows.ts';
import { TRACE_EXTENSION } from '../../../shared/trace.ts';
import { Call } from '../../base/call.ts';
import { takeConfig, type Config } from '../../base/config.ts';
import { messageOf, ToolError } from '../../base/errors.ts';
import { ignoring } from '../../base/faults.ts';
import { findEngine } from '../../base/running-engine.ts';
import { oneLine, plural } from '../../base/text.ts';
import { checkSavable, saveFile } from '../../base/user-files.ts';
import { createEngine } from '../../engine.ts';
import type { Flow } from '../../features/flows/format/flow.ts';
import { DashboardClient } from '../../server/dashboard/client.ts';
import { EngineClient, textOf } from '../engine-client.ts';
import { interruptSignal } from '../interrupt.ts';
import { warnIfOutdated } from '../outdated.ts';
import { JUNIT_FILE, toJUnit, type FlowResult } from './junit.ts';
import { loadSuite, variablesOf, type FlowOptions } from './suite.ts';

const APP_WAIT_MS = 10_000;
const MARKS = { passed: 'ok  ', failed: 'FAIL', skipped: 'skip', warned: 'warn', running: '... ' };

const stepLine = ({ status, depth, summary, durationMs, note }: StepReport) =>
  escapeControls(
    oneLine(
      `  ${MARKS[status]} ${'  '.repeat(depth)}${summary}${status === 'running' ? '' : `  ${durationMs} ms`}${note && status !== 'failed' ? `  (${note})` : ''}`,
    ),
  );

/** The running engine, because an app takes only one debugger, or else one that lives as long as this command. */
async function openEngine(config: Config) {
  const running = await findEngine(config.home);
  if (running) return { home: config.home, info: running, async [Symbol.asyncDispose]() {} };
  const home = mkdtempSync(path.join(tmpdir(), 'appglass-flow-'));
  const engine = await createEngine({ ...config, home, port: 0 });
  return {
    home,
    info: engine.info,
    async [Symbol.asyncDispose]() {
      await engine[Symbol.asyncDispose]();
      rmSync(home, { recursive: true, force: true, maxRetries: 5 });
    },
  };
}

class Session {
  readonly #id = `${randomUUID()}.${Buffer.from('appglass flow').toString('base64url')}`;
  readonly #client: EngineClient;
  #requests = 0;

  constructor(
    home: string,
    private readonly watch: DashboardClient,
    private readonly options: FlowOptions,
    private readonly variables: Record<string, string>,
    interrupted: AbortSignal,
  ) {
    this.#client = new EngineClient(home, { sessionId: this.#id });
    interrupted.addEventListener(
      'abort',
      () =>
        void this.#post({ method: 'notifications/cancelled', params: { requestId: this.#requests } }).catch(
          ignoring('ECONNREFUSED', 'ECONNRESET'),
        ),
    );
  }

  async connect(flows: Flow[]): Promise<void> {
    const { metroPort: port, adb, url: given } = this.options;
    // A flow runs only on a page of its own origin.
    const urls = [given ?? [], ...flows.map(({ url }) => (url && !url.includes('${') ? url : []))].flat();
    const pages = urls.filter(
      (url, at) => urls.findIndex((other) => URL.parse(other)?.origin === URL.parse(url)?.origin) === at,
    );
    const isReady = () =>
      this.watch.apps.some(({ state, runtime, deviceId }) => state === 'connected' && runtime && deviceId);
    const named = [adb && { adb }, port && { port }, ...pages.map((url) => ({ url }))].filter(
      (args) => typeof args === 'object',
    );
    let last = '';
    for (const args of named.length ? named : isReady() ? [] : [{}]) {
      const { text, errorCode } = await this.#call('connect_app', args);
      last = text;
      // An app that is not running yet is no fault: the flow may launch it.
      if (errorCode && errorCode !== 'no_app' && named.length) throw new Error(text);
    }
    using call = new Call(2 * APP_WAIT_MS);
    const isBare = () => this.watch.apps.length > 0 && this.watch.apps.every(({ runtime }) => !runtime);
    await call.until(this.watch, 'apps', () => isReady() || isBare(), APP_WAIT_MS);
    if (!this.watch.apps.length)
      throw new ToolError('no_app', `No app or device was found. ${last.split('\n')[0]}`, {
        hint: 'Start the device and the dev server, or name them with --adb, --metro-port or --url.',
      });
  }

  async run(flow: Flow, number: number): Promise<FlowResult> {
    const { device, wait, updateBaselines } = this.options;
    const isOwn = (report: FlowReport) => report.callerId === this.#id && report.time >= began;
    const began = Date.now();
    let printed = 0;
    const print = (report: FlowReport) => {
      if (!isOwn(report) || report.kind !== 'run') return;
      // A step is printed when it ends, or when the first step inside it begins.
      const { steps } = report;
      const ready = steps.at(-1)?.status === 'running' ? steps.length - 1 : steps.length;
      for (const step of steps.slice(printed, ready)) console.log(stepLine(step));
      printed = Math.max(printed, ready);
    };
    console.log(`${flow.name} (${flow.file})`);
    this.watch.on('flowReport', print);
    const { text, errorCode } = await this.#call('run_flow', {
      path: flow.path,
      env: this.variables,
      device,
      waitMs: wait,
      updateBaselines,
    });
    this.watch.off('flowReport', print);
    const durationMs = Date.now() - began;
    const report = (await this.watch.request('flows.reports', undefined))
      .filter((each) => each.kind === 'run')
      .findLast(isOwn);
    if (report) print(report);
    console.log(text);
    const trace = errorCode && report && (await this.#writeTrace(report.id, `${number}-${path.parse(flow.file).name}`));
    console.log();
    return {
      name: flow.name,
      file: flow.file,
      durationMs,
      log: report?.steps.map(stepLine).join('\n') ?? '',
      failure: errorCode && text,
      trace,
    };
  }

  /** A trace that cannot be written does not keep the other flows from running. */
  async #writeTrace(id: string, name: string): Promise<string | undefined> {
    try {
      const file = path.resolve(this.options.output, name + TRACE_EXTENSION);
      const written = await this.watch.request('flows.writeTrace', { id, file });
      console.log(`trace: appglass open ${path.relative('', written)}`);
      return written;
    } catch (error) {
      return void console.error(`No trace was kept. ${messageOf(error)}`);
    }
  }

  async #call(name: string, args: object): Promise<{ text: string; errorCode?: string }> {
    const { body } = await this.#post({
      id: ++this.#requests,
      method: 'tools/call',
      params: { name, arguments: args },
    });
    const { result } = JSON.parse(body || '{}') as { result?: CallToolResult };
    if (!result) return { text: 'The run was cancelled.', errorCode: 'cancelled' };
    return {
      text: textOf(result.content),
      errorCode: result.isError ? String(result._meta?.errorCode) : undefined,
    };
  }

  #post(message: object) {
    return this.#client.post(JSON.stringify({ jsonrpc: '2.0', ...message }));
  }
}

/** True when every flow passed. */
export async function runFlows(paths: string[], options: FlowOptions): Promise<boolean> {
  if (options.junit) checkSavable(options.junit, JUNIT_FILE);
  const config = takeConfig();
  const flows = loadSuite(paths, options, config.secrets);
  const interrupted = interruptSignal();
  await using engine = await openEngine(config);
  warnIfOutdated(engine.info);
  // An MCP call tells nothing until it ends, so progress comes as it does to a dashboard.
  using watch = new DashboardClient(engine.info.dashboardUrl);
  // An engine that was running already does not know this shell's secrets, and so would not mask them.
  if (Object.keys(config.secrets).length) await watch.request('vault.addFromEnvironment', config.secrets);
  await watch.request('frames.record', { on: true, everyScreen: true });
  const session = new Session(engine.home, watch, options, variablesOf(options, config.secrets), interrupted);
  await session.connect(flows);
  const results: FlowResult[] = [];
  for (const flow of flows) if (!interrupted.aborted) results.push(await session.run(flow, results.length + 1));
  if (options.junit) saveFile(options.junit, toJUnit(results), JUNIT_FILE);
  const passed = results.filter(({ failure }) => !failure).length;
  console.log(`${passed} of ${plural(flows.length, 'flow')} passed`);
  return passed === flows.length;
}
