export type NetworkApi = Record<never, never>;
