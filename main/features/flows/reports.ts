import { EventEmitter } from 'node:events';
import { MAX_FLOW_REPORTS, type FlowReport } from '../../../shared/dashboard/flows.ts';

/** The latest runs, sweeps, profiles and checks. They are kept as they are: redact whatever leaves. */
export class FlowReports extends EventEmitter<{ changed: [id: string] }> {
  readonly #byId = new Map<string, FlowReport>();

  put(report: FlowReport): void {
    this.#byId.set(report.id, report);
    const [oldest] = this.#byId.keys();
    if (oldest && this.#byId.size > MAX_FLOW_REPORTS) this.#byId.delete(oldest);
    this.emit('changed', report.id);
  }

  get(id: string): FlowReport | undefined {
    return this.#byId.get(id);
  }

  /** Oldest first. */
  list(): FlowReport[] {
    return [...this.#byId.values()];
  }
}
