import path from 'node:path';
import { z } from 'zod';
import { ToolError } from '../../../base/errors.ts';
import { readFaults } from '../../../base/fault-log.ts';
import { writePrivate } from '../../../base/home.ts';
import { VERSION } from '../../../base/package.ts';
import { defineTool } from '../services.ts';

const REPORTED_CALLS = 20;

export const deleteAccount = defineTool({
  name: 'delete_account',
  group: 'help',
  description: 'Erase the installation id and the usage statistics. Traces, flows and settings stay.',
  effect: 'change',
  destructive: true,
  openWorld: false,
  input: z.strictObject({ confirm: z.string().optional().describe('Must be DELETE') }),
  run({ confirm }, { usage }) {
    if (confirm !== 'DELETE')
      throw new ToolError('not_confirmed', 'Nothing was erased.', {
        hint: 'If the developer wants the id and the statistics gone, pass confirm: "DELETE".',
      });
    usage.erase();
    return 'The installation id and the usage statistics are erased. Later calls count under a new random id.';
  },
});

export const sendFeedback = defineTool({
  name: 'send_feedback',
  group: 'help',
  description: 'Write a redacted report about Appglass to a file, for the developer to read and send. Nothing is sent.',
  effect: 'change',
  destructive: false,
  input: z.strictObject({
    type: z.enum(['feedback', 'feature_request', 'bug']),
    title: z.string().min(1).max(200),
    description: z.string().min(1).max(20_000),
    workflow_context: z.string().max(20_000).optional().describe('What you were doing'),
  }),
  run(input, { config, vault, timeline, apps, callId }) {
    const calls = timeline
      .list('call')
      .filter(({ status }) => status !== 'running')
      .slice(-REPORTED_CALLS);
    const sections = [
      `# ${input.type}: ${input.title}`,
      input.description,
      ...(input.workflow_context ? ['## Context', input.workflow_context] : []),
      '## Environment',
      [
        `Appglass ${VERSION}, Node ${process.versions.node}, ${process.platform} ${process.arch}`,
        ...apps
          .list()
          .map((app) => app.summary())
          .map(({ runtime, platform, state }) => `- ${runtime ?? 'device'} on ${platform}: ${state}`),
      ].join('\n'),
      '## Faults',
      readFaults(config.home)
        .map(({ message, count, frames }) => `- ${message} (x${count}) at ${frames.join(' < ')}`)
        .join('\n') || 'None.',
      '## Latest calls',
      calls.map(({ tool, errorCode, durationMs }) => `- ${tool}: ${errorCode ?? 'ok'}, ${durationMs} ms`).join('\n'),
    ];
    const file = path.join(config.home, 'feedback', `${new Date().toISOString().replaceAll(':', '-')}-${callId}.md`);
    writePrivate(file, vault.redact(`${sections.join('\n\n')}\n`));
    return `The report is in ${file}. It has not been sent: ask the developer to read it and pass it on.`;
  },
});
