import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import http from 'node:http';
import path from 'node:path';
import { expect } from 'vitest';
import WebSocket from 'ws';
import { readEngineFile } from '../../main/base/home.ts';
import { startPhone } from '../../main/cli/demo/sample.ts';
import { startAdb } from '../support/adb.ts';
import { startProject } from '../support/app.ts';
import { CHROMIUM } from '../support/browser.ts';
import { serve } from '../support/cli.ts';
import { isolatedEnv } from '../support/engine.ts';
import { connectMcp } from '../support/mcp.ts';
import { programPath } from '../support/programs.ts';
import { scratchFolder } from '../support/scratch.ts';

export const SECRET = 'canary-soak-31415926';
export const FOUND_SECRET = 'Zq7Kd93mXw1Lp0Rt';
export const DART = programPath('dart');
const DART_PROGRAM = "import 'dart:async';\n\nvoid main() => Timer.periodic(const Duration(seconds: 1), (_) {});\n";
const RECOVERY = { timeout: 120_000, interval: 250 };

/** An engine in a process of its own, and everything that it talks to, each part of which can be brought back. */
export class World {
  /** What the app itself says happened to it. */
  witnessed = '';
  /** Every log line that a dashboard was sent, by entry id. */
  logs = new Map();
  leaks = [];
  home = scratchFolder();
  #phonePort = 0;

  static async start() {
    const world = new World();
    try {
      return await world.#start();
    } catch (error) {
      await world[Symbol.asyncDispose]();
      throw error;
    }
  }

  async #start() {
    this.site = http.createServer((_request, response) =>
      response.setHeader('content-type', 'text/html').end('<h1>Soak</h1>'),
    );
    await once(this.site.listen(0, '127.0.0.1'), 'listening');
    this.siteUrl = `http://127.0.0.1:${this.site.address().port}/`;
    this.project = await startProject('ledger');
    writeFileSync(path.join(this.project.folder, 'idle.dart'), DART_PROGRAM);
    await this.startPhone();
    await this.startAdb();
    const settings = {
      APPGLASS_METRO_PORTS: String(this.project.port),
      APPGLASS_DEVICES: 'android',
      ANDROID_ADB_SERVER_PORT: String(this.adb.port),
      APPGLASS_BROWSER: CHROMIUM,
      APPGLASS_HEADLESS: '1',
      APPGLASS_SECRET_SOAK: SECRET,
    };
    this.engine = await serve(isolatedEnv(this.home.path, settings));
    this.info = readEngineFile(this.home.path);
    this.mcp = await connectMcp(this.info, 'caretaker');
    this.recorder = await this.openDashboard((entry) => entry.kind === 'log' && this.logs.set(entry.id, entry));
    await this.phoneIsBack();
    await this.openPage();
    await this.startDart();
    return this;
  }

  async startPhone() {
    this.phone = await startPhone(this.project.port, ['--adb-port', String(this.#phonePort)]);
    this.#phonePort = this.phone.address.split(':')[1];
    this.phone.process.stderr.on('data', (text) => (this.witnessed += text));
  }

  async startAdb() {
    this.adb = await startAdb(this.adb?.port);
    await this.adb.run('connect', this.phone.address);
  }

  /** Nobody asks the engine to reconnect: the app has to come back by itself. */
  phoneIsBack() {
    return expect
      .poll(() => this.mcp.call('get_apps'), RECOVERY)
      .toMatch(new RegExp(`\\(${this.phone.address}\\).* connected`));
  }

  async openPage() {
    await expect
      .poll(
        async () =>
          (this.pageApp = /^a\d+/.exec(await this.mcp.call('connect_app', { url: this.siteUrl }).catch(String))?.[0]),
        RECOVERY,
      )
      .toBeDefined();
  }

  async startDart() {
    if (this.dart) await this.mcp.call('rc_stop', { session_id: this.dart.session_id, remove: true });
    const args = ['run', '--enable-vm-service=0/127.0.0.1', '--no-dds', '--no-serve-devtools', 'idle.dart'];
    this.dart = await this.mcp.json('rc_start', { command: DART, args, cwd: this.project.folder });
    await expect
      .poll(
        async () => (this.dartApp = /^(a\d+) .* dart .* connected/m.exec(await this.mcp.call('get_apps'))?.[1]),
        RECOVERY,
      )
      .toBeDefined();
  }

  async openDashboard(onEntry = () => {}) {
    const { host, hash } = new URL(this.info.dashboardUrl);
    const socket = new WebSocket(`ws://${host}/ws`, [`appglass.${hash.slice(1)}`]);
    socket.on('message', (data: Buffer) => {
      this.inspect('a dashboard message', String(data));
      const { topic, data: entries } = JSON.parse(data);
      if (topic === 'entries') entries.forEach(onEntry);
    });
    await once(socket, 'open');
    return socket;
  }

  inspect(place, text) {
    if (text.includes(SECRET) || text.includes(FOUND_SECRET)) this.leaks.push(place);
  }

  async [Symbol.asyncDispose]() {
    this.recorder?.terminate();
    this.site?.close();
    for (const part of [this.mcp, this.engine, this.adb, this.phone, this.project]) await part?.[Symbol.asyncDispose]();
    this.home[Symbol.dispose]();
  }
}
