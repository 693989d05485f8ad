/** Sends the logs of the checks that have failed on this checkout’s pull request. */
export function sendForgeFailures(_dir: string): void {}
