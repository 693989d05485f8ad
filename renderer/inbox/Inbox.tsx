import type { Tab } from '@shared/app-state';
import { Bell, BellOff } from 'lucide-react';
import { Popover } from 'radix-ui';
import type { ReactElement } from 'react';
import { create } from 'zustand';
import { useApp } from '../base/app-store';
import { keysOf, runCommand } from '../base/commands';
import { act } from '../base/failures';
import { onVisit } from '../base/view';
import { IconButton } from '../ui/IconButton';
import { InboxItems } from './InboxItems';
import { keepKeyboardIn, stepThroughInbox } from './inbox-keys';

const useIsOpen = create<boolean>()(() => false);
/** What had the keyboard before the inbox, or its button, took it. */
let keyboardWasIn: HTMLElement | undefined;
document.addEventListener('focusin', ({ target }) => {
  if (target instanceof HTMLElement && !target.closest('.inbox, .inbox-button, .dialog')) keyboardWasIn = target;
});

function closeInbox(): void {
  useIsOpen.setState(false, true);
}

// Going to a tab, as a card's buttons do, leaves the inbox.
onVisit(closeInbox);

export function toggleInbox(): void {
  useIsOpen.setState((isOpen) => !isOpen, true);
}

function giveKeyboardBack(event: Event): void {
  event.preventDefault();
  if (!document.activeElement?.matches('body, .inbox-button')) return;
  if (keyboardWasIn?.checkVisibility()) keyboardWasIn.focus();
  else runCommand('focus-terminal');
}

export function Inbox({ askOf }: { askOf(tab: Tab): ReactElement }): ReactElement {
  const count = useApp((state) => state.inbox.length);
  const isOpen = useIsOpen();
  const notifications = useApp((state) => state.settings.notifications);
  return (
    <Popover.Root open={isOpen} onOpenChange={(next) => useIsOpen.setState(next, true)}>
      <Popover.Trigger className="chip inbox-button">
        Inbox {count > 0 && <span className="count needs">{count}</span>}
      </Popover.Trigger>
      <Popover.Portal>
        <Popover.Content
          className="menu inbox"
          aria-label="Inbox"
          align="end"
          collisionPadding={8}
          sideOffset={4}
          ref={keepKeyboardIn}
          onKeyDown={stepThroughInbox}
          onCloseAutoFocus={giveKeyboardBack}
        >
          <InboxItems askOf={askOf} onLeave={closeInbox} />
          <footer className="row dim">
            <span className="grow">{keysOf('next-in-inbox') && `${keysOf('next-in-inbox')} goes to the next`}</span>
            <IconButton
              label={notifications ? 'Mute notifications' : 'Unmute notifications'}
              icon={notifications ? Bell : BellOff}
              onClick={() => act('settings.change', { notifications: !notifications })}
            />
          </footer>
        </Popover.Content>
      </Popover.Portal>
    </Popover.Root>
  );
}
