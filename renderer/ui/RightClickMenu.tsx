import { ContextMenu } from 'radix-ui';
import { type ReactElement, useRef } from 'react';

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
  const chosen = useRef<MenuAction>(undefined);
  // Only now, so that an action can move the keyboard, and a dialog that it opens knows where to give that back.
  const onCloseAutoFocus = (event: Event): void => {
    const action = chosen.current;
    chosen.current = undefined;
    event.preventDefault();
    onClosed?.();
    action?.run();
  };
  return (
    <ContextMenu.Root>
      <ContextMenu.Trigger asChild>{children}</ContextMenu.Trigger>
      <ContextMenu.Portal>
        <ContextMenu.Content className="menu" onCloseAutoFocus={onCloseAutoFocus}>
          {actions.map((action) => (
            <ContextMenu.Item
              key={action.label}
              className="menu-item"
              onSelect={() => {
                chosen.current = action;
              }}
            >
              <span className="grow">{action.label}</span>
              {action.hint && <span className="menu-hint">{action.hint}</span>}
            </ContextMenu.Item>
          ))}
        </ContextMenu.Content>
      </ContextMenu.Portal>
    </ContextMenu.Root>
  );
}
