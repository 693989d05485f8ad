/** A time from an agent's files may be nonsense, which must not fail a whole listing. */
export function isoTime(ms: number): string {
  return (new Date(ms).toJSON() as string | null) ?? new Date(0).toISOString();
}
