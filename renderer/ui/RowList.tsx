import type { KeyboardEvent, ReactElement, ReactNode, Ref } from 'react';
import { useEffect, useId } from 'react';
import { Guard } from './Guard';

interface Props<Item> {
  label: string;
  items: Item[];
  selected: Item | undefined;
  keyOf(item: Item): string;
  onSelect(item: Item): void;
  /** What single keys do to the selected item, by the key's name in lower case. A double click is Enter. */
  actions: Record<string, (item: Item) => void>;
  children(item: Item): ReactNode;
  ref?: Ref<HTMLDivElement>;
}

const STEPS: Record<string, number> = {
  ArrowDown: 1,
  ArrowUp: -1,
  PageDown: 10,
  PageUp: -10,
  End: Infinity,
  Home: -Infinity,
};

/** The item that this key moves to, if it is one that moves. */
export function itemAfterKey<Item>(items: Item[], selected: Item | undefined, key: string): Item | undefined {
  const step = STEPS[key];
  return step ? items[Math.max(0, Math.min(items.length - 1, items.indexOf(selected as Item) + step))] : undefined;
}

/** The list beside a view's detail. */
export function RowList<Item>({
  label,
  items,
  selected,
  keyOf,
  onSelect,
  actions,
  children,
  ref,
}: Props<Item>): ReactElement {
  const listId = useId();
  const selectedId = selected && `${listId}-${keyOf(selected)}`;
  useEffect(() => void document.getElementById(selectedId ?? '')?.scrollIntoView({ block: 'nearest' }), [selectedId]);

  const onKeyDown = (event: KeyboardEvent): void => {
    const next = itemAfterKey(items, selected, event.key);
    const action =
      event.ctrlKey || event.metaKey || event.altKey || event.repeat ? undefined : actions[event.key.toLowerCase()];
    if (next) onSelect(next);
    else if (action && selected) action(selected);
    else return;
    event.preventDefault();
  };
  return (
    <div
      ref={ref}
      className="row-list scroller"
      role="listbox"
      aria-label={label}
      tabIndex={0}
      aria-activedescendant={selectedId}
      onKeyDown={onKeyDown}
    >
      {items.map((item) => (
        // biome-ignore lint/a11y/useFocusableInteractive: the list holds the keyboard, and names its active option.
        <div
          key={keyOf(item)}
          id={`${listId}-${keyOf(item)}`}
          role="option"
          aria-selected={item === selected}
          onMouseDown={() => onSelect(item)}
          onDoubleClick={() => actions.enter?.(item)}
        >
          <Guard name="This row" shows={item}>
            {children(item)}
          </Guard>
        </div>
      ))}
    </div>
  );
}
