/** Sends the failures of the check that the state has for this checkout. */
export function sendFailures(_dir: string): void {}
