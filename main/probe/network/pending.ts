import { appGlobal, type ProbeContext } from '../context.ts';

/** Counts requests in flight as work, so that an action's receipt waits for their answers. */
export function watchPendingRequests(context: ProbeContext): void {
  context.whenBooted(() => {
    const { prototype } = appGlobal.XMLHttpRequest as typeof XMLHttpRequest;
    const { send } = prototype;
    prototype.send = function (this: XMLHttpRequest & { _url?: string }, body) {
      if (!this._url?.endsWith('/symbolicate')) this.addEventListener('loadend', context.activity.begin('a request'));
      send.call(this, body);
    };
  });
}
