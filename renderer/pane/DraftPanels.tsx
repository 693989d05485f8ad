import { hasWords } from '@shared/answering';
import type { ReactElement, ReactNode } from 'react';
import { useStore } from 'zustand';
import { AnswerContents } from '../answering/AnswerContents';
import { isPhone } from '../base/bridge';
import { Button } from '../ui/Button';
import { hasUntouchedValues, stillUnplaced } from './draft-fields';
import type { PageController } from './page-controller';
import { sendsWordsAlone } from './page-state';

interface PanelProps {
  name: string;
  heading: ReactNode;
  links: ReactNode;
  mustBeSeen?: boolean;
  children: ReactNode;
}

/** On a phone it starts folded to its heading, which leaves the room to the page. */
function Panel({ name, heading, links, mustBeSeen, children }: PanelProps): ReactElement {
  return (
    <section className="answer-panel" aria-label={name}>
      {isPhone ? (
        <details open={mustBeSeen}>
          <summary>{heading}</summary>
          <p className="row">{links}</p>
          {children}
        </details>
      ) : (
        <>
          <h3 className="row">
            {heading}
            {links}
          </h3>
          {children}
        </>
      )}
    </section>
  );
}

/** Names what the user chose or typed that the revision on show has no place for. */
export function UnplacedValues({ controller }: { controller: PageController }): ReactElement | null {
  const { draft, unplaced } = useStore(controller.store);
  const entries = stillUnplaced(draft, unplaced);
  if (entries.length === 0) return null;
  const asWords = entries.map(([key, values]) => `${key}: ${values.join(', ')}`).join('\n');
  return (
    <Panel
      name="No longer on the page"
      heading={
        <span className="grow warn" role="alert">
          No longer on the page, so it will not be sent
        </span>
      }
      links={
        <>
          <Button kind="link" label="Put it in the reply" onClick={() => controller.clearUnplaced(asWords)} />
          <Button kind="link" label="Discard" onClick={() => controller.clearUnplaced()} />
        </>
      }
    >
      <AnswerContents content={{ action: null, fields: Object.fromEntries(entries), text: '', comments: [] }} />
    </Panel>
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
    <Panel
      name="What will be sent"
      heading={<span className="grow">{staged ? 'Check this answer, then send it from here' : heading}</span>}
      mustBeSeen={staged !== undefined}
      links={
        staged ? (
          <Button kind="link" label="Cancel" onClick={() => controller.sender.cancelStaged()} />
        ) : (
          hasWords(draft) && (
            <Button
              kind="link"
              label={isLeftOut ? 'Include the form' : 'Leave the form out'}
              onClick={() => controller.sender.leaveFormOut(!isLeftOut)}
            />
          )
        )
      }
    >
      {!isLeftOut && (
        <AnswerContents content={{ action: staged?.action ?? null, fields: fields.answer, text: '', comments: [] }} />
      )}
    </Panel>
  );
}
