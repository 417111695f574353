import type { Command } from 'commander';
import { escapeControls } from '../../../shared/controls.ts';
import type { HealthCheck } from '../../../shared/health.ts';
import { takeConfig } from '../../base/config.ts';
import { Programs } from '../../base/programs.ts';
import { EngineClient } from '../engine-client.ts';

function describe({ name, status, detail, disables, fix }: HealthCheck): string {
  const indent = ' '.repeat(9);
  return [
    `${status.padEnd(8)} ${name}: ${detail.replaceAll('\n', `\n${indent}`)}`,
    disables && `${indent}Disables: ${disables}.`,
    fix && `${indent}Fix: ${fix}`,
  ]
    .filter(Boolean)
    .join('\n');
}

export function addDoctorCommand(program: Command): void {
  program
    .command('doctor')
    .description('check this machine: what is missing, what that disables, and the fix')
    .option(
      '--device <id>',
      'check this device instead: screenshot, screen read, evaluation and one touch on plain text',
    )
    .option('--json', 'print the checks as JSON')
    .action(async ({ device, json }: { device?: string; json?: boolean }) => {
      const config = takeConfig();
      const checks = device
        ? await (
            await import('../device-check.ts')
          ).checkDevice(new EngineClient(config.home, { secrets: config.secrets }), device)
        : await (await import('../../features/help/doctor.ts')).checkHealth(config, new Programs(config.env));
      console.log(escapeControls(json ? JSON.stringify(checks) : checks.map(describe).join('\n')));
      process.exitCode = checks.some(({ status }) => status === 'failed') ? 1 : 0;
    });
}
