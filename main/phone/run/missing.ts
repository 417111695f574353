import type { JsContext } from './js-context.ts';

/** What the app asked for and the phone lacks. */
export class Missing {
  constructor(private readonly js: JsContext) {}

  module(name: string): null {
    this.js.log('V', 'TurboModule', `not provided: ${name}`);
    return null;
  }

  view(name: string): void {
    this.js.log('V', 'ViewManager', `not provided: ${name}`);
  }
}
