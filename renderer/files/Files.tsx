import type { Tab } from '@shared/app-state';
import type { ReactElement } from 'react';
import { CheckoutFrame } from '../base/CheckoutFrame';

export function Files(_props: { tab: Tab }): ReactElement {
  return <CheckoutFrame view="files" />;
}
