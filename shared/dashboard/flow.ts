export type FlowMethods = Record<never, never>;

export type FlowPushes = Record<never, never>;
