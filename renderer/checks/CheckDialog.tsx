import './checks.css';
import type { CheckQuestion } from '@shared/check';
import { withHost } from '@shared/places';
import { type ReactElement, useState } from 'react';
import { taskAt, useApp } from '../base/app-store';
import { request } from '../base/bridge';
import { act } from '../base/failures';
import { Button } from '../ui/Button';
import { closeDialog, Dialog, showDialog } from '../ui/Dialog';
import { lastSegment } from '../ui/format';
import { useLoaded } from '../ui/use-loaded';
import { AgreementForm } from './AgreementForm';
import { CheckResult } from './CheckResult';

interface Props {
  dir: string;
  /** It has come up by itself, and goes once the user has answered. */
  question?: CheckQuestion;
}

function CheckDialog({ dir, question }: Props): ReactElement {
  const name = useApp((state) => taskAt(state, dir)?.title) ?? lastSegment(dir);
  const repository = lastSegment(useApp((state) => taskAt(state, dir)?.repository) ?? dir);
  const [looks, setLooks] = useState(0);
  const [isChanging, setChanging] = useState(false);
  const { value: offer, failure } = useLoaded(() => request('checks.offer', { dir }), [dir, looks]);
  const lookAgain = (): void => setLooks((count) => count + 1);
  const close = question ? (): void => act('checks.decline', { dir }) : closeDialog;
  const onAgreed = async (): Promise<void> => {
    // A question's dialog has gone by now.
    if (question) return act(question.isTogether ? 'together.start' : 'checks.start', { dir });
    await request('checks.start', { dir });
    setChanging(false);
    lookAgain();
  };
  const showsResult = offer?.isAgreed && !isChanging && !question;
  const title = question?.isTogether
    ? `Check the tasks of ${withHost(repository, dir)} together`
    : withHost(`Check “${name}”`, dir);
  return (
    <Dialog title={title} className={`check ${showsResult ? 'with-log' : 'wide'}`} onDismiss={close}>
      {showsResult ? (
        <CheckResult dir={dir} offer={offer} onChange={() => setChanging(true)} onWithdrawn={closeDialog} />
      ) : offer ? (
        <AgreementForm
          dir={dir}
          offer={offer}
          isExpected={!question}
          onAgreed={onAgreed}
          onRefused={lookAgain}
          onCancel={isChanging ? () => setChanging(false) : close}
        />
      ) : (
        <>
          <p className={failure ? 'warn selectable' : 'dim'}>{failure ?? 'Looking…'}</p>
          <footer>
            <Button label="Close" onClick={close} />
          </footer>
        </>
      )}
    </Dialog>
  );
}

/** `dir` is the top of any checkout. It need have no session. */
export function showCheck(dir: string): void {
  showDialog(<CheckDialog key={dir} dir={dir} />);
}

/** Asks for the agreement that `recto check`, or a check together, has found lacking. */
export function CheckQuestionDialog(): ReactElement | null {
  const question = useApp(
    ({ checkQuestion, hosts }) =>
      checkQuestion ?? hosts.find(({ machine }) => machine.checkQuestion)?.machine.checkQuestion,
  );
  return question ? <CheckDialog key={question.dir} dir={question.dir} question={question} /> : null;
}
