import type { CdpError } from '../run/protocol.ts';

/** A command's failure, as its reply's `error`. */
export class Refusal extends Error implements CdpError {
  constructor(
    readonly code: number,
    message: string,
  ) {
    super(message);
  }
}

export const invalidRequest = (message: string): Refusal => new Refusal(-32600, message);
export const unsupported = (method: string): Refusal => new Refusal(-32601, `Unsupported method '${method}'`);
export const serverError = (message: string): Refusal => new Refusal(-32000, message);
