import { READY_LINE } from '../../../shared/phone.ts';
import { Child } from '../../base/child.ts';
import { packagePath } from '../../base/package.ts';
import { LOOPBACK } from '../../base/ports.ts';

const READY = new RegExp(`${READY_LINE} (\\S+)\\n`);
const TROUBLE = new RegExp(`^The app is not running\\. ([^]*)\\n${READY_LINE}`, 'm');

/** glibc keeps what a thread has freed in an arena of its own, and each reload is a new thread. */
const FEW_ARENAS = { MALLOC_ARENA_MAX: '2' };

/** `appglass phone` on a dev server, with a free adb port. Whoever starts it attaches it. */
export class PhoneProcess extends Child {
  /** Where it answers adb, once it is ready. */
  address = '';

  constructor(metroPort: number, args: string[], env: NodeJS.ProcessEnv) {
    const fixed = ['--metro', `http://${LOOPBACK}:${metroPort}`, '--adb-port', '0', '--no-attach'];
    super('The virtual phone', [packagePath('dist', 'cli.js'), 'phone', ...fixed, ...args], {
      env: { ...FEW_ARENAS, ...env },
    });
  }

  /** Why the app did not start, if it did not. */
  get trouble(): string | undefined {
    return TROUBLE.exec(this.output)?.[1];
  }

  ready(timeoutMs: number, signal?: AbortSignal): Promise<this> {
    return this.start(async () => (this.address = await this.prints(READY, timeoutMs, signal)));
  }
}
