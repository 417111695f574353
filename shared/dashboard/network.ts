export type NetworkMethods = Record<never, never>;

export type NetworkPushes = Record<never, never>;
