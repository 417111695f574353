export type InspectMethods = Record<never, never>;

export type InspectPushes = Record<never, never>;
