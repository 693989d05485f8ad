/** The call itself was wrong, as opposed to a right call that failed. The commands exit 2 for it. */
export class UsageError extends Error {}

/** What was asked can never succeed as it stands, as opposed to a fault that may pass, such as a full disk. */
export class Refusal extends Error {}

export function messageOf(error: unknown): string {
  if (isDiskFull(error)) return 'The disk is full.';
  return error instanceof Error ? error.message : String(error);
}

export function codeOf(error: unknown): string | undefined {
  return error instanceof Error && 'code' in error ? String(error.code) : undefined;
}

function isDiskFull(error: unknown): boolean {
  return codeOf(error) === 'ENOSPC' || codeOf(error) === 'EDQUOT';
}
