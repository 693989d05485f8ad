/** What a `session.error` means. */
export function outcomeOfError({ errorType }: Record<string, unknown>): 'limit' | 'auth' | 'error' {
  if (errorType === 'rate_limit' || errorType === 'quota') return 'limit';
  return errorType === 'authentication' || errorType === 'authorization' ? 'auth' : 'error';
}
