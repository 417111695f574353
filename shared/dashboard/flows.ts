interface ReportBase {
  /** The id of the call that made it. */
  id: string;
  callerId: string;
  title: string;
  time: number;
  status: 'running' | 'passed' | 'failed';
}

export interface StepReport {
  summary: string;
  /** `file:line` */
  place: string;
  depth: number;
  /** `warned` is a step that failed but was optional, or was tried again. */
  status: 'running' | 'passed' | 'failed' | 'skipped' | 'warned';
  durationMs?: number;
  note?: string;
}

export interface RunReport extends ReportBase {
  kind: 'run';
  file?: string;
  /** Where the timeline stood when the run began. */
  afterSeq: number;
  steps: StepReport[];
  durationMs?: number;
  failure?: string;
}

export const FAULTS = ['500', 'offline', 'slow', 'empty', 'malformed'] as const;
export type Fault = (typeof FAULTS)[number];

/** `untested` is a trial whose request was never made, or that could not be judged. */
export type Verdict = 'crashed' | 'error' | 'spinner' | 'coped' | 'untested';

export interface Trial {
  request: string;
  fault: Fault;
  verdict: Verdict;
  detail?: string;
  /** A flow that fails for as long as the finding stands. */
  reproduction?: { file: string; yaml: string };
}

export interface SweepReport extends ReportBase {
  kind: 'sweep';
  requests: string[];
  faults: Fault[];
  trials: Trial[];
  failure?: string;
}

export interface ComponentRow {
  name: string;
  place?: string;
  renders: number;
  /** Absent when this build of React keeps no times. */
  selfMs?: number;
  /** How many renders each cause had a part in. */
  causes: Record<string, number>;
  previous?: { renders: number; selfMs?: number };
}

export interface ProfileReport extends ReportBase {
  kind: 'profile';
  app: string;
  /** Profiles of one subject are compared. */
  subject: string;
  commits: number;
  components: ComponentRow[];
  /** The id of the profile that this one is set against. */
  against?: string;
  notes: string[];
}

export interface AccessibilityFinding {
  element: string;
  problem: string;
  place?: string;
}

export interface AccessibilityReport extends ReportBase {
  kind: 'accessibility';
  app: string;
  controls: number;
  findings: AccessibilityFinding[];
}

export type FlowReport = RunReport | SweepReport | ProfileReport | AccessibilityReport;

export const MAX_FLOW_REPORTS = 50;

export type FlowMethods = {
  'flows.reports'(params: undefined): FlowReport[];
  /** What save_flow would write, without a call on the timeline. */
  'flows.preview'(params: Record<string, unknown>): string;
  /** Writes the stretch of the timeline that a run covered. */
  /** Gives the path that was written. */
  'flows.writeTrace'(params: { id: string; file: string }): string;
};

export type FlowPushes = {
  /** A new or changed report. */
  flowReport: FlowReport;
};
