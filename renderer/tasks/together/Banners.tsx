import type { ReactElement } from 'react';

export function TogetherBanners(): ReactElement | null {
  return null;
}
