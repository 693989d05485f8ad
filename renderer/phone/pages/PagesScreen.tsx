import type { ReactElement } from 'react';
import { useApp } from '../../base/app-store';
import { ScreenHeading } from '../ScreenHeading';

export function PagesScreen({ id }: { id: string }): ReactElement {
  const title = useApp(({ tabs }) => tabs.find((tab) => tab.id === id)?.title);
  return <ScreenHeading hasBack title={title ?? ''} />;
}
