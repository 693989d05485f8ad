import type { Tab } from '@shared/app-state';
import { Globe } from 'lucide-react';
import { type ReactElement, useEffect } from 'react';
import { setPreviewInFront, useIsPreviewInFront } from '../base/previews';
import { onFirstUse } from '../ui/on-first-use';

const Preview = onFirstUse(async () => (await import('./Preview')).Preview);

/** By the tab's id, the last call for its preview that has had its chance to come to the front. */
const heeded = new Map<string, number>();

export function PreviewChip({ tab, isPageInUse }: { tab: Tab; isPageInUse(): boolean }): ReactElement {
  const { id, preview } = tab;
  const isInFront = useIsPreviewInFront(tab);
  const [showCount = 0, address] = [preview?.showCount, preview?.url ?? preview?.offered];
  useEffect(() => {
    if (showCount > 0 && heeded.get(id) !== showCount && !isPageInUse()) setPreviewInFront(id, true);
    heeded.set(id, showCount);
  }, [id, showCount, isPageInUse]);
  return (
    <button
      type="button"
      className="chip preview-chip"
      aria-current={isInFront}
      title="The preview"
      onClick={() => setPreviewInFront(id, true)}
    >
      <Globe size={12} role="img" aria-label="Preview of" />
      <span className="clip">{URL.parse(address ?? '')?.host}</span>
      {preview?.offered && !isInFront && <span className="unread" role="img" aria-label="Offered" />}
    </button>
  );
}

/** The preview's code is loaded with the first preview. */
export function LazyPreview({ tab }: { tab: Tab }): ReactElement {
  return <Preview key={tab.id} tab={tab} />;
}
