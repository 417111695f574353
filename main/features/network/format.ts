import { describeEffect, describeTarget, isSpent, mocksOf, type MockRule } from '../../../shared/network/mock.ts';
import type { Entry } from '../../../shared/timeline/entry.ts';
import type { App } from '../../apps/app.ts';
import { cut, oneLine, plural } from '../../base/text.ts';
import type { Vault } from '../../vault/vault.ts';

type Request = Entry<'request'>;

const MAX_ERROR_CHARS = 120;

export const originOf = (url: string): string => /^\w+:\/\/[^/?#]*/.exec(url)?.[0] ?? '';

export const isFailure = ({ state, status = 0 }: Request): boolean => state === 'failed' || status >= 400;

function outcomeOf({ state, status, error, frameCount }: Request, vault: Vault): string {
  const frames = frameCount ? `, ${frameCount} frames` : '';
  if (state === 'failed')
    return `${status ? `${status} ` : ''}failed: ${oneLine(cut(vault.redact(error ?? 'network error'), MAX_ERROR_CHARS))}${frames}`;
  return state === 'done' ? `${status ?? 'done'}${frames}` : `${status ? `${status} ` : ''}${state}${frames}`;
}

/** What altered a request, or should have. */
export const remarksOf = ({ mockedBy, alsoMockedBy, condition, mockNote, finalUrl, sentBy }: Request): string[] =>
  [
    mockedBy && `mocked by ${[...new Set(mocksOf({ mockedBy, alsoMockedBy }))].join(' and ')}`,
    condition && `simulated ${condition}`,
    mockNote,
    finalUrl && 'redirected',
    sentBy && 'sent by a tool',
  ].flatMap((remark) => remark ?? []);

/** Method, URL less `base`, operation and outcome. */
export function requestText(request: Request, vault: Vault, base: string, maxUrlChars: number): string {
  const { method, url, operation } = request;
  const shown = originOf(url) === base ? url.slice(base.length) || '/' : url;
  return oneLine(
    `${method} ${cut(vault.redact(shown), maxUrlChars)}${operation ? ` ${operation}` : ''} ${outcomeOf(request, vault)}`,
  );
}

export function ruleLine(rule: MockRule): string {
  const { id, spec, hits, enabled } = rule;
  const count = spec.times ? `${hits} of ${plural(spec.times, 'hit')}` : plural(hits, 'hit');
  return oneLine(
    `${id} ${describeTarget(spec)} -> ${describeEffect(spec)}  ${count}${enabled ? (isSpent(rule) ? ', used up' : '') : ', switched off'}`,
  );
}

export const waitingNote = (app: App): string[] =>
  app.can('network') ? [] : [`note No app is live on ${app.deviceName}; this applies once one attaches.`];
