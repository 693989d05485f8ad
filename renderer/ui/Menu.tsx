import { DropdownMenu } from 'radix-ui';
import type { ReactElement, ReactNode } from 'react';

interface MenuProps {
  trigger: ReactElement;
  children: ReactNode;
  align?: 'start' | 'end';
  onOpen?(): void;
}

export function Menu({ trigger, children, align = 'start', onOpen }: MenuProps): ReactElement {
  // What was chosen may have put the keyboard somewhere, such as in a new terminal.
  const keepFocus = (event: Event): void => {
    if (document.activeElement !== document.body) event.preventDefault();
  };
  return (
    <DropdownMenu.Root onOpenChange={(isOpen) => isOpen && onOpen?.()}>
      <DropdownMenu.Trigger asChild>{trigger}</DropdownMenu.Trigger>
      <DropdownMenu.Portal>
        <DropdownMenu.Content
          className="menu"
          align={align}
          sideOffset={4}
          collisionPadding={8}
          onCloseAutoFocus={keepFocus}
        >
          {children}
        </DropdownMenu.Content>
      </DropdownMenu.Portal>
    </DropdownMenu.Root>
  );
}

interface ItemProps {
  children: ReactNode;
  before?: ReactNode;
  hint?: ReactNode;
  disabled?: boolean;
  onSelect(): void;
}

export function MenuItem({ children, before, hint, disabled, onSelect }: ItemProps): ReactElement {
  return (
    <DropdownMenu.Item className="menu-item" disabled={disabled} onSelect={onSelect}>
      {before}
      <span className="grow clip">{children}</span>
      {hint && <span className="menu-hint clip">{hint}</span>}
    </DropdownMenu.Item>
  );
}

export function MenuSeparator(): ReactElement {
  return <DropdownMenu.Separator className="menu-separator" />;
}
