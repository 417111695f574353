// What a sweep does about the requests that change something on a server.
import { operationsOf } from '../../../../shared/network/graphql.ts';
import { BLOCKED_WRITE, isWrite as isWriteCall } from '../../../../shared/network/writes.ts';
import type { Entry } from '../../../../shared/timeline/entry.ts';
import { ToolError } from '../../../base/errors.ts';
import type { MockRule } from '../commands/calls.ts';
import { recordedMocks } from '../record/responses.ts';
import { nameRequest } from '../run/evidence.ts';

type Request = Entry<'request'>;

const isWrite = (request: Request, leftOut: number[] = []) =>
  isWriteCall(
    request.method,
    operationsOf(request).filter((_operation, at) => !leftOut.includes(at)),
  );

/** A mock that only delays a request, or changes its answer, lets it through. */
export const sentWrites = (requests: Request[]): Request[] =>
  requests.filter((request) => isWrite(request, request.stoppedOperations) && !request.wasStopped);

export const blockedWrites = (requests: Request[]): Request[] =>
  requests.filter(({ error }) => error === BLOCKED_WRITE);

export const namesOf = (requests: Request[]): string[] => [...new Set(requests.map(nameRequest))];

export const cannotBlock = (why: string, instead = ''): ToolError =>
  new ToolError('writes_undecided', `Nothing was swept, because writes could not be kept from the server: ${why}.`, {
    hint: `${instead}Call again with writes: "repeat" if the server can take them each time.`,
  });

/** Reads are answered from the recording too, because the server has not seen the writes that they follow. */
export function rulesInPlaceOfServer(requests: Request[]): MockRule[] {
  const { missing } = recordedMocks(requests.filter((request) => isWrite(request)));
  if (!missing.length) return recordedMocks(requests).rules;
  throw new ToolError(
    'no_recording',
    `The answer to ${missing.join(', ')} was not kept whole, so it cannot be served again.`,
    { hint: 'Mock it in the flow, or use writes: "repeat".' },
  );
}
