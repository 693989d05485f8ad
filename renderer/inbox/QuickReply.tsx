import type { Tab } from '@shared/app-state';
import { LIMITS } from '@shared/limits';
import { type ReactElement, useState } from 'react';
import { request } from '../base/bridge';
import { describeUnsent } from '../base/reachable';
import { useUnsent } from '../base/unsent';
import { Problem } from '../ui/Problem';

/** One line for an agent whose turn has ended. */
export function QuickReply({ tab: { id, title } }: { tab: Tab }): ReactElement {
  const [text, setText] = useUnsent(`reply ${id}`);
  const [note, setNote] = useState<string>();
  const [isSending, setSending] = useState(false);
  const send = async (): Promise<void> => {
    setSending(true);
    try {
      const [sending] = await request('composer.sendToEach', { ids: [id], text });
      if (sending?.outcome === 'refused') throw new Error(sending.obstacle);
      setNote(sending?.obstacle && `Kept in its queue. ${sending.obstacle}`);
      setText('');
    } catch (error) {
      setNote(describeUnsent(error));
    }
    setSending(false);
  };
  return (
    <>
      <input
        className="field"
        aria-label={`Reply to ${title}`}
        placeholder={`Reply to ${title}`}
        maxLength={LIMITS.fieldCharacters}
        readOnly={isSending}
        value={text}
        onChange={({ target }) => setText(target.value)}
        onKeyDown={({ key, nativeEvent }) =>
          key === 'Enter' && !nativeEvent.isComposing && text.trim() && !isSending && void send()
        }
      />
      <Problem text={note} />
    </>
  );
}
