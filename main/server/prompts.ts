import { ErrorCode, McpError, type GetPromptResult, type Prompt } from '@modelcontextprotocol/sdk/types.js';

interface Job {
  description: string;
  /** What the user fills in. */
  subject: { name: string; description: string };
  steps: string;
}

const JOBS: Record<string, Job> = {
  reproduce_bug: {
    description: 'Reproduce a bug in the running app, find its line, fix it and prove the fix.',
    subject: { name: 'bug', description: 'What goes wrong, and where' },
    steps:
      'Reproduce this bug with Appglass. Start with get_apps and get_screen_state, drive the app to it, and read each receipt for the error and its source line; inspect_at_point and get_request_details show more. Fix the cause, confirm with get_bundle_status that the app runs the edit, then repeat the same steps and report what the receipts show.',
  },
  verify_change: {
    description: 'Check that an edit is running and does what it should.',
    subject: { name: 'change', description: 'What was changed, and what should now happen' },
    steps:
      'Verify this change with Appglass. Call get_bundle_status first: go on only when it says that the app runs what is on disk. Then drive the screens that the change touches, read the receipts for errors and failed requests, and take one screenshot if the change is visual. Report only what you saw.',
  },
  test_error_paths: {
    description: 'See how a journey copes when its requests fail.',
    subject: { name: 'journey', description: 'The steps that a user takes' },
    steps:
      'Test the error paths of this journey with Appglass. Walk it once and note its requests. Then use network_mock and network_condition to make each one fail, be slow or be empty, and report what the user would see. get_usage_guide {topic: "flows"} describes a sweep that does this in one call. Clear every mock when you finish.',
  },
  write_flow: {
    description: 'Turn a journey into a flow file that runs in CI.',
    subject: { name: 'journey', description: 'The steps, and what must be true at the end' },
    steps:
      'Write a flow for this journey with Appglass. Read get_usage_guide {topic: "flows"}, walk the journey once, save it as a flow, add assertions on the outcome, and run the file with run_flow until it passes twice in a row.',
  },
};

export const listPrompts = (): Prompt[] =>
  Object.entries(JOBS).map(([name, { description, subject }]) => ({
    name,
    description,
    arguments: [{ ...subject, required: true }],
  }));

export function getPrompt(name: string, args: Record<string, string> = {}): GetPromptResult {
  const job = Object.hasOwn(JOBS, name) ? JOBS[name] : undefined;
  if (!job)
    throw new McpError(
      ErrorCode.InvalidParams,
      `There is no prompt ${name}. The prompts are ${Object.keys(JOBS).join(', ')}.`,
    );
  const subject = args[job.subject.name];
  if (!subject) throw new McpError(ErrorCode.InvalidParams, `${name} needs the argument "${job.subject.name}".`);
  return {
    description: job.description,
    messages: [{ role: 'user', content: { type: 'text', text: `${job.steps}\n\n${subject}` } }],
  };
}
