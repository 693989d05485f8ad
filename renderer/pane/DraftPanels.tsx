import { hasWords } from '@shared/answering';
import type { ReactElement } from 'react';
import { useStore } from 'zustand';
import { AnswerContents } from '../answering/AnswerContents';
import { Button } from '../ui/Button';
import { hasUntouchedValues, stillUnplaced } from './draft-fields';
import type { PageController } from './page-controller';
import { sendsWordsAlone } from './page-state';

/** Names what the user chose or typed that the revision on show has no place for. */
export function UnplacedValues({ controller }: { controller: PageController }): ReactElement | null {
  const { draft, unplaced } = useStore(controller.store);
  const entries = stillUnplaced(draft, unplaced);
  if (entries.length === 0) return null;
  const asWords = entries.map(([key, values]) => `${key}: ${values.join(', ')}`).join('\n');
  return (
    <section className="answer-panel" aria-label="No longer on the page">
      <h3 className="row">
        <span className="grow warn" role="alert">
          No longer on the page, so it will not be sent
        </span>
        <Button kind="link" label="Put it in the reply" onClick={() => controller.clearUnplaced(asWords)} />
        <Button kind="link" label="Discard" onClick={() => controller.clearUnplaced()} />
      </h3>
      <AnswerContents content={{ action: null, fields: Object.fromEntries(entries), text: '', comments: [] }} />
    </section>
  );
}

/** Shows the fields first wherever they may not be the user's own: a script may set them, or a default go with words. */
export function AnswerPreview({
  controller,
  canSend,
}: {
  controller: PageController;
  canSend: boolean;
}): ReactElement | null {
  const state = useStore(controller.store);
  const { opened, draft, fields, staged } = state;
  const isScripted = opened?.hasScripts && canSend && Object.keys(fields.answer).length > 0;
  const isLeftOut = sendsWordsAlone(state);
  if (!staged && !isScripted && !isLeftOut && !(hasWords(draft) && hasUntouchedValues(draft, fields.answer)))
    return null;
  const heading = isLeftOut
    ? 'Only your words will be sent'
    : hasWords(draft)
      ? 'The form will be sent with your words'
      : 'What will be sent';
  return (
    <section className="answer-panel" aria-label="What will be sent">
      <h3 className="row">
        <span className="grow">{staged ? 'Check this answer, then send it from here' : heading}</span>
        {staged && <Button kind="link" label="Cancel" onClick={() => controller.sender.cancelStaged()} />}
        {!staged && hasWords(draft) && (
          <Button
            kind="link"
            label={isLeftOut ? 'Include the form' : 'Leave the form out'}
            onClick={() => controller.sender.leaveFormOut(!isLeftOut)}
          />
        )}
      </h3>
      {!isLeftOut && (
        <AnswerContents content={{ action: staged?.action ?? null, fields: fields.answer, text: '', comments: [] }} />
      )}
    </section>
  );
}
