import { findAll } from './dom';

const CHECKED_ELEMENTS = 3000;

/** Undefined for a colour that is mostly transparent, or that we cannot read. */
export function isLight(color: string): boolean | undefined {
  const [red = 0, green = 0, blue = 0, alpha = 1] = color.match(/[\d.]+/g)?.map(Number) ?? [];
  return color.startsWith('rgb') && alpha > 0.5 ? 0.3 * red + 0.59 * green + 0.11 * blue > 140 : undefined;
}

/**
 * A page that sets some colours was written for one theme. The colours that it leaves to us must suit those,
 * or its dark text would land on our dark paper.
 */
export function suitOwnColors(): void {
  const { documentElement: root, body } = document;
  if (findAll('style, link, [style], [bgcolor]').length < 2) return;
  const [rootStyle, bodyStyle] = [getComputedStyle(root), getComputedStyle(body)];
  const paperIsLight =
    isLight(bodyStyle.backgroundColor) ?? isLight(rootStyle.backgroundColor) ?? !isLight(bodyStyle.color);
  if (paperIsLight === matchMedia('(prefers-color-scheme: dark)').matches)
    root.style.colorScheme = paperIsLight ? 'light' : 'dark';

  const text = getComputedStyle(body).color;
  for (const element of findAll<HTMLElement>('body :not(svg *)').slice(0, CHECKED_ELEMENTS)) {
    const { color, backgroundColor } = getComputedStyle(element);
    if (color !== text || isLight(backgroundColor) !== isLight(text)) continue;
    Object.assign(element.style, { colorScheme: isLight(text) ? 'light' : 'dark', color: 'var(--recto-text)' });
  }
}
