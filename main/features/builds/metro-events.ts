import WebSocket from 'ws';
import type { BuildError } from '../../../shared/dashboard/builds.ts';
import { parseJson } from '../../base/parse-json.ts';
import type { MetroInfo } from '../../runtimes/react-native/metro-pages.ts';
import { toBuildError } from './build-error.ts';

interface ReporterEvent {
  type?: string;
  buildID?: string;
  error?: unknown;
  transformedFileCount?: number;
  totalFileCount?: number;
}

/** What a Metro says of its own builds. It is the only word on an app that never got as far as running. Expo's says nothing. */
export class MetroEvents implements Disposable {
  readonly since = Date.now();
  error?: BuildError;
  /** The builds under way, each with its progress. */
  readonly building = new Map<string, string>();
  readonly #socket: WebSocket;

  constructor(
    readonly metro: MetroInfo,
    private readonly onError: () => void,
  ) {
    this.#socket = new WebSocket(`${metro.origin.replace(/^http/, 'ws')}/events`, { perMessageDeflate: false });
    // A server without this endpoint only leaves us knowing less.
    this.#socket.on('error', () => {});
    this.#socket.on('message', (data: Buffer) => this.#receive(data.toString()));
  }

  [Symbol.dispose](): void {
    this.#socket.terminate();
  }

  #receive(text: string): void {
    const event = (parseJson(text) ?? {}) as ReporterEvent;
    const { type, buildID = '', error, transformedFileCount, totalFileCount } = event;
    if (type === 'bundle_build_started') this.building.set(buildID, 'starting');
    if (type?.startsWith('bundle_transform_progressed') && this.building.has(buildID))
      this.building.set(buildID, `${transformedFileCount} of ${totalFileCount} files`);
    if (type === 'bundle_build_done' || type === 'bundle_build_failed') this.building.delete(buildID);
    if (type === 'bundle_build_done') this.error = undefined;
    if (type !== 'bundling_error' || typeof error !== 'string') return;
    // The error arrives printed, as `[Name: message]`.
    this.error = toBuildError({ message: error.replace(/^\[\w*: |\]$/g, '') }, this.metro.projectRoot);
    this.onError();
  }
}
