import { ContextMenu } from 'radix-ui';
import type { ReactElement } from 'react';

export interface MenuAction {
  label: string;
  hint?: string;
  run(): void;
}

interface Props {
  actions: MenuAction[];
  /** The keyboard goes nowhere when the menu closes, unless this or an action moves it. */
  onClosed?(): void;
  children: ReactElement;
}

export function RightClickMenu({ actions, onClosed, children }: Props): ReactElement {
  const onCloseAutoFocus = (event: Event): void => {
    event.preventDefault();
    onClosed?.();
  };
  return (
    <ContextMenu.Root>
      <ContextMenu.Trigger asChild>{children}</ContextMenu.Trigger>
      <ContextMenu.Portal>
        <ContextMenu.Content className="menu" onCloseAutoFocus={onCloseAutoFocus}>
          {actions.map(({ label, hint, run }) => (
            // In a timer, because an open menu keeps the keyboard from an action that wants to move it.
            <ContextMenu.Item key={label} className="menu-item" onSelect={() => setTimeout(run)}>
              <span className="grow">{label}</span>
              {hint && <span className="menu-hint">{hint}</span>}
            </ContextMenu.Item>
          ))}
        </ContextMenu.Content>
      </ContextMenu.Portal>
    </ContextMenu.Root>
  );
}
