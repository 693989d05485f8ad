/** Pi gives a failed call only as the provider's words, which begin with the HTTP status where there was one. */
export function outcomeOfError(message: string): 'limit' | 'auth' | 'error' {
  if (/^429\b|rate.?limit|usage.?limit|quota/i.test(message)) return 'limit';
  return /^40[13]\b|No API key/i.test(message) ? 'auth' : 'error';
}

/** Of a provider's JSON, only its status and message. */
export function plainFailure(message: string): string {
  const [, status, words] = /^(\d{3})\b.*?"message":\s*"((?:[^"\\]|\\.)+)"/s.exec(message) ?? [];
  return words ? `${status}: ${words.replaceAll('\\"', '"')}` : message;
}
