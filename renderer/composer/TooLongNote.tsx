import { bytesOf, LIMITS } from '@shared/limits';
import { X } from 'lucide-react';
import type { ReactElement } from 'react';
import { mayAsk } from '../base/bridge';
import { Button } from '../ui/Button';
import { confirmFirst } from '../ui/Dialog';
import { IconButton } from '../ui/IconButton';
import { describeExcess } from '../ui/text-size';
import { useAttempt } from '../ui/use-attempt';
import { attachAsFile, editDraft, setOverflow, useComposer } from './composer-store';

/** Says that a message would be too long, or already is, and offers to attach the text as a file. */
export function TooLongNote({ id, onDone }: { id: string; onDone(): void }): ReactElement | null {
  const { draft, recalled, overflow } = useComposer(id);
  const { attempt, isBusy } = useAttempt();
  // With no overflow, this is a draft or a sent message that was stored before there was a limit.
  const bytes = overflow?.bytes ?? bytesOf(recalled?.text ?? draft.text);
  if (bytes <= LIMITS.messageBytes) return null;

  const attach = (): void => attempt(() => attachAsFile(id).then(onDone));
  const dismiss = (): void => {
    setOverflow(id, undefined);
    onDone();
  };
  const discard = (): void =>
    confirmFirst('Discard this draft?', 'Its text cannot be brought back.', {
      label: 'Discard',
      run: () => editDraft(id, { text: '' }),
    });
  return (
    <div className="composer-note row">
      <span className="grow warn" role="alert">
        {overflow ? 'That would make the message' : 'This message is'} {describeExcess(bytes, LIMITS.messageBytes)}.
      </span>
      {mayAsk('composer.storeText') && (
        <Button kind="link" label="Attach as a file" disabled={isBusy} onClick={attach} />
      )}
      {overflow && <IconButton label="Dismiss" icon={X} onClick={dismiss} />}
      {!overflow && !recalled && <IconButton label="Discard the draft…" icon={X} onClick={discard} />}
    </div>
  );
}
