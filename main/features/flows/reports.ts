import { EventEmitter } from 'node:events';
import { LRUCache } from 'lru-cache';
import { MAX_FLOW_REPORTS, type FlowReport } from '../../../shared/dashboard/flows.ts';

/** The latest flow runs, sweeps, profiles and checks. They are kept as they are: redact whatever leaves. */
export class FlowReports extends EventEmitter<{ changed: [id: string] }> {
  readonly #byId = new LRUCache<string, FlowReport>({ max: MAX_FLOW_REPORTS });

  put(report: FlowReport): void {
    // A report is one object that changes as its work goes on, and it keeps its place in the order.
    if (this.get(report.id) !== report) this.#byId.set(report.id, report);
    this.emit('changed', report.id);
  }

  get(id: string): FlowReport | undefined {
    return this.#byId.peek(id);
  }

  /** Oldest first. */
  list(): FlowReport[] {
    return [...this.#byId.rvalues()].filter((report) => report !== undefined);
  }
}
