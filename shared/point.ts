/** A place on an image, from fractions of its width and height. More digits would tell an agent nothing. */
export function pointAt(x: number, y: number): { x: number; y: number } {
  const rounded = (fraction: number): number => Math.round(Math.min(1, Math.max(0, fraction)) * 1000) / 1000;
  return { x: rounded(x), y: rounded(y) };
}

export function describePoint({ x, y }: { x: number; y: number }): string {
  return `${Math.round(x * 100)}% across, ${Math.round(y * 100)}% down`;
}
