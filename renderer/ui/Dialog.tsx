import { type Fault, Guard } from './Guard';
import './dialog.css';
import { Dialog as Primitive } from 'radix-ui';
import { type ReactElement, type ReactNode, useEffect, useEffectEvent } from 'react';
import { create } from 'zustand';
import { Button } from './Button';

interface DialogState {
  shown?: ReactElement;
  /** What had the keyboard, and which terminal was in front, when the dialog opened. */
  before?: { opener: Element | null; terminal: Element | null };
}

const useDialog = create<DialogState>()(() => ({}));

/** How to dismiss each dialog that is drawn, the topmost last. */
export const useDismissals = create<(() => void)[]>()(() => []);

function frontTerminal(): HTMLElement | null {
  return document.querySelector('[data-is-front="true"] .terminal-view textarea');
}

/** Shows one dialog, in place of any other. */
export function showDialog(shown: ReactElement): void {
  useDialog.setState((state) => ({
    shown,
    before: state.shown ? state.before : { opener: document.activeElement, terminal: frontTerminal() },
  }));
}

export function closeDialog(): void {
  useDialog.setState({ shown: undefined });
}

/** Whether a dialog or a menu has the keyboard. Some are drawn without `showDialog`, so the document is asked. */
export function isDialogOpen(): boolean {
  return document.querySelector('.dialog, [role="menu"]') !== null;
}

function faultDialog({ text, cause, retry }: Fault): ReactElement {
  return (
    <Dialog title={text}>
      <footer title={cause}>
        <Button label="Close" onClick={closeDialog} />
        <Button kind="primary" label="Try again" onClick={retry} />
      </footer>
    </Dialog>
  );
}

export function DialogOutlet(): ReactElement {
  const shown = useDialog((state) => state.shown);
  return (
    <Guard name="This dialog" shows={shown} fallback={faultDialog}>
      {shown}
    </Guard>
  );
}

function restoreFocus(event: Event): void {
  event.preventDefault();
  const { before, shown } = useDialog.getState();
  if (shown || document.activeElement !== document.body) return;
  const [opener, terminal] = [before?.opener, frontTerminal()];
  // A terminal that came to the front meanwhile, such as a new task's, could not take the keyboard from the dialog.
  const isUsable =
    opener instanceof HTMLElement &&
    opener.isConnected &&
    opener !== document.body &&
    !opener.closest('[data-is-front="false"]') &&
    (!terminal || terminal === before?.terminal);
  (isUsable ? opener : terminal)?.focus();
}

interface Props {
  title: string;
  /** The title is then for screen readers only. */
  isBare?: boolean;
  className?: string;
  /** What Escape, a click outside and a phone's Back do. */
  onDismiss?(): void;
  children: ReactNode;
}

export function Dialog({ title, isBare, className = '', onDismiss = closeDialog, children }: Props): ReactElement {
  const dismiss = useEffectEvent(onDismiss);
  useEffect(() => {
    const own = (): void => dismiss();
    useDismissals.setState((all) => [...all, own], true);
    return () => useDismissals.setState((all) => all.filter((each) => each !== own), true);
  }, []);
  return (
    <Primitive.Root open onOpenChange={onDismiss}>
      <Primitive.Portal>
        <Primitive.Overlay className="dialog-overlay" />
        <Primitive.Content
          className={`dialog ${isBare ? 'bare' : ''} ${className}`}
          aria-describedby={undefined}
          onCloseAutoFocus={restoreFocus}
        >
          <Primitive.Title className={isBare ? 'unseen' : ''}>{title}</Primitive.Title>
          {children}
        </Primitive.Content>
      </Primitive.Portal>
    </Primitive.Root>
  );
}

export interface Choice {
  label: string;
  run(): void;
}

/** Cancel comes first and takes the keyboard, so that a stray Enter does nothing. The last choice is the main one. */
export function DialogButtons({ choices }: { choices: Choice[] }): ReactElement {
  return (
    <footer>
      <Button label="Cancel" onClick={closeDialog} />
      {choices.map(({ label, run }, index) => (
        <Button
          key={label}
          kind={index === choices.length - 1 ? 'primary' : 'plain'}
          label={label}
          onClick={() => {
            closeDialog();
            run();
          }}
        />
      ))}
    </footer>
  );
}

export function confirmFirst(title: string, text: string, choice: Choice): void {
  showDialog(
    <Dialog title={title}>
      <p className="dim">{text}</p>
      <DialogButtons choices={[choice]} />
    </Dialog>,
  );
}

export function inform(title: string, ...paragraphs: string[]): void {
  showDialog(
    <Dialog title={title} key={title}>
      {paragraphs.map((text) => (
        <p key={text} className="dim selectable">
          {text}
        </p>
      ))}
      <footer>
        <Button kind="primary" label="Close" onClick={closeDialog} />
      </footer>
    </Dialog>,
  );
}
