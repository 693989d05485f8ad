/**
 * The contrast that text is raised to; xterm gives dim text half of it. Some is always needed, because a program may
 * assume a dark terminal. Colours that were chosen before a change between light and dark need much more.
 */
export function leastContrast(areColorsStale: boolean): number {
  return areColorsStale ? 7 : 3;
}
