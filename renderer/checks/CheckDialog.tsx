/** `dir` is the top of any checkout. */
export function showCheck(_dir: string): void {}
