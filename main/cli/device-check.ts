import type { PointableElement } from '../../shared/dashboard/live.ts';
import type { ErrorCode } from '../../shared/error-codes.ts';
import type { HealthCheck } from '../../shared/health.ts';
import { DashboardClient } from '../server/dashboard/client.ts';
import { textOf, type EngineClient } from './engine-client.ts';

interface Answer {
  text: string;
  errorCode?: ErrorCode;
  hint?: string;
}

const succeeded = ({ errorCode }: Answer) => !errorCode;
/** A tap on plain text has no effect. One that the app did not get fails as `missed`. */
const arrived = ({ errorCode }: Answer) => !errorCode || errorCode === 'no_effect';

async function findPlainText(engine: EngineClient, device: string): Promise<PointableElement | undefined> {
  using dashboard = new DashboardClient((await engine.find()).dashboardUrl);
  const elements = await dashboard.request('screen.elements', { app: device });
  return elements.find(({ kind, reportsTouches }) => kind === 'text' && reportsTouches);
}

/** A short pass over one real device through the ordinary tools. It touches one piece of plain text and changes nothing else. */
export async function checkDevice(engine: EngineClient, device: string): Promise<HealthCheck[]> {
  const checks: HealthCheck[] = [];
  const skip = (name: string, detail: string) => void checks.push({ name, status: 'skipped', detail });
  async function check(name: string, tool: string, args: object, passes = succeeded): Promise<boolean> {
    const began = performance.now();
    const { content, _meta } = await engine.callTool(tool, { ...args, device });
    const answer: Answer = { ..._meta, text: textOf(content) };
    const passed = passes(answer);
    const detail = `${answer.text.split('\n')[0]} (${Math.round(performance.now() - began)} ms)`;
    checks.push(passed ? { name, status: 'ok', detail } : { name, status: 'failed', detail, fix: answer.hint });
    return passed;
  }

  // A fresh engine has not looked for devices and apps yet.
  await engine.callTool('list_devices', { refresh: true });
  await engine.callTool('connect_app', {});
  if (!(await check('Screenshot', 'screenshot', {}))) return checks;
  const isReadable = await check('Screen read', 'get_screen_state', {});
  const { isError: hasNoApp } = await engine.callTool('execute_in_app', { device, expression: '0' });
  if (hasNoApp) {
    skip('Evaluation, touch', 'no debuggable app runs on it; open one to check these');
    return checks;
  }
  await check('Evaluation', 'execute_in_app', { expression: '6 * 7' }, ({ text }) => text === '42');
  const plainText = isReadable ? await findPlainText(engine, device) : undefined;
  if (plainText) await check('Touch', 'tap', { ref: plainText.ref }, arrived);
  else skip('Touch', 'the screen has no plain text that is safe to touch');
  await check('Device log', 'get_logs', { source: 'native', summary: true });
  return checks;
}
