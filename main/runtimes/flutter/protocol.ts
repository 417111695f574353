/** The parts of the Dart VM service protocol that Appglass reads. */

export interface IsolateRef {
  id: string;
  name: string;
  isSystemIsolate?: boolean;
}

export interface Library {
  id: string;
  uri: string;
}

export interface Isolate extends IsolateRef {
  runnable?: boolean;
  rootLib?: Library;
  libraries?: Library[];
  extensionRPCs?: string[];
  pauseEvent?: { kind: string };
}

export interface Vm {
  pid?: number;
  startTime?: number;
  operatingSystem?: string;
  isolates: IsolateRef[];
}

/** An instance, or the error or sentinel that came in its place. */
export interface Instance {
  type: string;
  kind?: string;
  id?: string;
  class?: { name: string };
  valueAsString?: string;
  valueAsStringIsTruncated?: boolean;
  length?: number;
  message?: string;
  fields?: { name?: string | number; value: Instance }[];
}

export interface LogRecord {
  level?: number;
  message?: Instance;
  loggerName?: Instance;
  error?: Instance;
  stackTrace?: Instance;
}

export interface VmEvent {
  kind: string;
  timestamp?: number;
  isolate?: IsolateRef;
  bytes?: string;
  logRecord?: LogRecord;
  extensionKind?: string;
  extensionData?: unknown;
  extensionRPC?: string;
  exception?: Instance;
  service?: string;
  method?: string;
}

/** Flutter describes errors, widgets and their properties all in this shape. */
export interface DiagnosticsNode {
  type?: string;
  name?: string | null;
  description?: string | null;
  level?: string;
  properties?: DiagnosticsNode[];
  children?: DiagnosticsNode[];
  valueId?: string;
  widgetRuntimeType?: string;
  textPreview?: string;
  createdByLocalProject?: boolean;
  creationLocation?: { file: string; line: number };
  size?: { width: string; height: string };
  constraints?: { description?: string };
}
