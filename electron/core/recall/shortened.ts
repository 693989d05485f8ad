/** The beginning of a long text, as a copy: a slice would keep the whole of it in memory. */
export function shortened(text: string, characters: number): string {
  return text.length > characters ? `${Buffer.from(text.slice(0, characters).replace(/\p{Cs}$/u, ''))}…` : text;
}
