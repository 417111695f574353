import { test as base } from 'vitest';
import { startProject } from '../support/app.ts';
import { perFile } from '../support/test.ts';
import { bootPhone } from './phone.ts';

async function startLab() {
  const project = await startProject('phone-lab');
  const phone = await bootPhone(project.port);
  return {
    project,
    phone: {
      ...phone,
      async open(page) {
        await phone.shows('Lab');
        await phone.shell(`am start -W -a android.intent.action.VIEW -d 'lab://${page}'`);
        await phone.shows(`Lab lab://${page}`);
      },
    },
    async [Symbol.asyncDispose]() {
      await phone[Symbol.asyncDispose]();
      await project[Symbol.asyncDispose]();
    },
  };
}

/** Tests that share the phone-lab app on one `phone`, with no engine. */
export const test = base.extend({
  lab: perFile(startLab),
  project: ({ lab }, use) => use(lab.project),
  phone: ({ lab }, use) => use(lab.phone),
});
