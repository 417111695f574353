import type { HealthCheck } from '../../shared/health.ts';
import { textOf, type EngineClient } from './engine-client.ts';

/** A short pass over one real device through the ordinary tools. It touches one piece of plain text and changes nothing else. */
export async function checkDevice(engine: EngineClient, device: string): Promise<HealthCheck[]> {
  const checks: HealthCheck[] = [];
  const skip = (name: string, detail: string) => void checks.push({ name, status: 'skipped', detail });
  async function check(name: string, tool: string, args: object, expected?: RegExp): Promise<string | undefined> {
    const began = performance.now();
    const { content, isError } = await engine.callTool(tool, { ...args, device });
    const text = textOf(content);
    const passed = expected ? expected.test(text) : !isError;
    const detail = `${text.split('\n')[0]} (${Math.round(performance.now() - began)} ms)`;
    checks.push(
      passed ? { name, status: 'ok', detail } : { name, status: 'failed', detail, fix: /^Next: (.*)/m.exec(text)?.[1] },
    );
    return passed ? text : undefined;
  }

  // A fresh engine has not looked for devices and apps yet.
  await engine.callTool('list_devices', { refresh: true });
  await engine.callTool('connect_app', {});
  if (!(await check('Screenshot', 'screenshot', {}))) return checks;
  const screen = await check('Screen read', 'get_screen_state', {});
  const { isError: hasNoApp } = await engine.callTool('execute_in_app', { device, expression: '0' });
  if (hasNoApp) {
    skip('Evaluation, touch', 'no debuggable app runs on it; open one to check these');
    return checks;
  }
  await check('Evaluation', 'execute_in_app', { expression: '6 * 7' }, /^42$/);
  const ref = /^(e\d+) text /m.exec(screen ?? '')?.[1];
  // A tap on plain text fails for having no effect, and still shows that the touch arrived.
  if (ref) await check('Touch', 'tap', { ref }, /^tapped .*(got the touch|onPress ran)/);
  else skip('Touch', 'the screen has no plain text that is safe to touch');
  await check('Device log', 'get_logs', { source: 'native', summary: true });
  return checks;
}
