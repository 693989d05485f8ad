import type { PreviewQuestion } from '@shared/preview';
import { type ReactElement, useEffect, useRef, useState } from 'react';
import { act } from '../base/failures';
import { Button } from '../ui/Button';
import { useSteady } from '../ui/use-steady';

interface Props {
  id: string;
  question: PreviewQuestion;
}

function reply({ id, question }: Props, isAccepted: boolean, name = '', password = ''): void {
  act('previewView.reply', { id, questionId: question.id, reply: { isAccepted, name, password } });
}

function OtherSite(props: Props): ReactElement {
  const { id, question } = props;
  // The page can ask for another site at any moment.
  const { ref, isSteady, ifSteady } = useSteady<HTMLSpanElement>(question.origin);
  const openInBrowser = (): void => {
    act('app.openLink', { id, url: question.text });
    reply(props, false);
  };
  return (
    <div className="preview-question" role="alert">
      <p className="selectable">It tried to go to {new URL(question.origin).host}, which is another site.</p>
      <span ref={ref} className="row">
        <Button label="Stay here" onClick={() => reply(props, false)} />
        <Button label="Open in browser" disabled={!isSteady} onClick={ifSteady(openInBrowser)} />
        <Button kind="primary" label="Go there" disabled={!isSteady} onClick={ifSteady(() => reply(props, true))} />
      </span>
    </div>
  );
}

/** A script's `alert` or `confirm`, a server's call for a name and password, or whether to send a form again. */
function PageDialog(props: Props): ReactElement {
  const { kind, origin, text, takesKeyboard } = props.question;
  const [name, setName] = useState('');
  const [password, setPassword] = useState('');
  const form = useRef<HTMLFormElement>(null);
  useEffect(() => {
    if (takesKeyboard) form.current?.querySelector<HTMLElement>('input, [type=submit]')?.focus();
  }, [takesKeyboard]);
  const isSignIn = kind === 'sign-in';
  const asking = `${URL.parse(origin)?.host ?? 'A frame'} ${isSignIn ? 'asks you to sign in' : 'says'}`;
  const title = kind === 'resend' ? 'This page came from a form' : asking;
  return (
    <form
      ref={form}
      className="preview-question"
      role="alertdialog"
      aria-label={title}
      onKeyDown={({ key }) => key === 'Escape' && reply(props, false)}
      onSubmit={(event) => {
        event.preventDefault();
        reply(props, true, name, password);
      }}
    >
      <span className="dim">{title}</span>
      {text && <p className="selectable">{text}</p>}
      <span className="row">
        {isSignIn && (
          <input
            className="field grow"
            aria-label="Name"
            placeholder="Name"
            value={name}
            onChange={({ target }) => setName(target.value)}
          />
        )}
        {isSignIn && (
          <input
            className="field grow"
            type="password"
            aria-label="Password"
            placeholder="Password"
            value={password}
            onChange={({ target }) => setPassword(target.value)}
          />
        )}
        {kind !== 'alert' && <Button label="Cancel" onClick={() => reply(props, false)} />}
        <Button kind="primary" type="submit" label={isSignIn ? 'Sign in' : 'OK'} />
      </span>
    </form>
  );
}

/** What the preview waits to hear from the user. It is outside the view, where the page cannot draw. */
export function Question(props: Props): ReactElement {
  return props.question.kind === 'other-site' ? <OtherSite {...props} /> : <PageDialog {...props} />;
}
