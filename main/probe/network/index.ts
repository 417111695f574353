import type { NetworkApi } from '../../../shared/probe/network.ts';
import { now } from '../builtins.ts';
import { appGlobal, type ProbeContext } from '../context.ts';
import { quietly } from '../quietly.ts';
import { Traffic } from './exchange.ts';
import { GlobalFetch } from './global-fetch.ts';
import { createNetInfo } from './net-info.ts';
import { Rules } from './rules.ts';
import { readSdkRequests } from './sdk.ts';
import { hookSockets } from './sockets.ts';
import { findStoredToken } from './stored-token.ts';
import { hookXhr } from './xhr.ts';

export function createNetwork(context: ProbeContext): NetworkApi {
  const traffic = new Traffic(context, new Rules());
  const netInfo = createNetInfo(context, traffic.rules);
  const globalFetch = new GlobalFetch(context, traffic);
  const capturedFromStart = context.isBeforeApp();
  let mockedFromStart = false;
  let hookedAt: number | undefined;

  /** React Native defines these globals while the bundle runs, and Expo then replaces `fetch`. */
  function hook(): void {
    if (hookedAt === undefined && appGlobal.XMLHttpRequest) {
      hookedAt = now();
      quietly(() => hookXhr(XMLHttpRequest, context.hooks, traffic));
      quietly(() => hookSockets(WebSocket, context, traffic));
    }
    quietly(() => globalFetch.update());
  }
  context.whileBooting(hook);
  context.whenBooted(() => {
    const follow = () => {
      hook();
      netInfo.update();
    };
    traffic.rules.changes.add(follow);
    follow();
  });

  return {
    setNetwork(settings) {
      mockedFromStart = mockedFromStart || context.isBeforeApp();
      traffic.rules.set(settings);
    },
    watchNetwork() {
      traffic.release();
      const { droppedReports } = traffic;
      return { capturedFromStart, mockedFromStart, droppedReports, open: Array.from(traffic.open.keys()) };
    },
    readNetInfo: netInfo.read,
    readSdkRequests: () => readSdkRequests(hookedAt ?? Infinity),
    findStoredToken: () => findStoredToken(context),
    canStopAtRedirect: () => globalFetch.canStopAtRedirect(),
    sendRequest({ method, url, headers, body, parts, stopsAtRedirect }, sentBy) {
      hook();
      const form = parts && new FormData();
      parts?.forEach(({ name, value = '' }) => form?.append(name, value));
      traffic.sentBy = sentBy;
      try {
        // The record tells how it ended. Some bodies are recorded only as they are read.
        globalFetch
          .watched()
          .call(appGlobal, url, {
            method,
            headers,
            body: form ?? body,
            redirect: stopsAtRedirect ? 'manual' : 'follow',
          })
          .then((response) => response.text())
          .catch(() => {});
      } finally {
        traffic.sentBy = undefined;
      }
    },
  };
}
