import { type RefObject, useLayoutEffect, useState } from 'react';

/** Undefined only in the first drawing, which is never painted. */
export function useWidth(element: RefObject<HTMLElement | null>): number | undefined {
  const [width, setWidth] = useState<number>();
  useLayoutEffect(() => {
    const measure = (): void => setWidth(element.current?.clientWidth);
    const observer = new ResizeObserver(measure);
    if (element.current) observer.observe(element.current);
    measure();
    return () => observer.disconnect();
  }, [element]);
  return width;
}
