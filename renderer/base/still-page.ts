import type { PageRef } from '@shared/page';
import { type ComponentType, createContext } from 'react';

export interface StillPageProps {
  page: PageRef;
  revision: number;
  title: string;
}

/** The root puts the pane's read-only page here, for the features that show a page away from its tab. */
export const StillPageContext = createContext<ComponentType<StillPageProps>>(() => null);
