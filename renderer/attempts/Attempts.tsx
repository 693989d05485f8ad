export function showAttempts(group: string): void {
  throw new Error(`Not built yet: ${group}`);
}
