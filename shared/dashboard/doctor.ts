export type DoctorMethods = Record<never, never>;

export type DoctorPushes = Record<never, never>;
