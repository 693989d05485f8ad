import { type RefObject, useEffect } from 'react';

/** Keeps a strip's current item in view when the strip's own width changes, as when buttons appear beside it. */
export function useKeepInView(strip: RefObject<HTMLElement | null>, selector: string): void {
  useEffect(() => {
    const element = strip.current;
    if (!element) return;
    const sizes = new ResizeObserver(() =>
      element.querySelector(selector)?.scrollIntoView({ block: 'nearest', inline: 'nearest' }),
    );
    sizes.observe(element);
    return () => sizes.disconnect();
  }, [strip, selector]);
}
