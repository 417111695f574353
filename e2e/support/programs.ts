import which from 'which';

/** A program's path, or undefined, in which case the suite that needs it is skipped. */
export const programPath = (name) => which.sync(name, { nothrow: true }) ?? undefined;
