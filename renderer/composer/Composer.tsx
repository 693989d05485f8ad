import './composer.css';
import type { Tab } from '@shared/app-state';
import { type KeyboardEvent, type ReactElement, useEffect } from 'react';
import { editDraft, loadComposer, sendDraft, useComposer } from './composer-store';

export function Composer({ tab }: { tab: Tab }): ReactElement {
  const { id } = tab;
  const { draft, refusal } = useComposer(id);
  useEffect(() => void loadComposer(id).catch(() => {}), [id]);

  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.key !== 'Enter' || event.shiftKey || event.nativeEvent.isComposing) return;
    event.preventDefault();
    void sendDraft(id);
  };
  return (
    <div className="bar composer">
      <textarea
        className="field grow"
        rows={1}
        aria-label="Message"
        placeholder={`Message ${tab.agentName}`}
        value={draft.text}
        onChange={({ target }) => editDraft(id, { text: target.value })}
        onKeyDown={onKeyDown}
      />
      {refusal && (
        <p className="composer-note warn" role="alert">
          {refusal}
        </p>
      )}
    </div>
  );
}
