import {
  type KeyboardEvent,
  type ReactElement,
  type ReactNode,
  useEffect,
  useEffectEvent,
  useId,
  useState,
} from 'react';
import { type Matchable, matching } from './match';

export interface PickerItem extends Matchable {
  id: string;
  before?: ReactNode;
  hint?: string;
}

interface Props {
  /** Names the search box, and is its placeholder. */
  label: string;
  items: PickerItem[];
  /** Gives the list to show, for a picker that also takes text which is not among its items. */
  withTyped?(found: PickerItem[], typed: string): PickerItem[];
  onPick(id: string): void;
  /** Something has been typed, and nothing picked for a moment. */
  onPause?(): void;
  /** Controls under the list. They are given the function that picks the marked item. */
  children?(pick: () => void): ReactNode;
}

const SHOWN = 200;
const PAUSE_MS = 250;

/** A list that is narrowed by typing and chosen from with the arrows and Enter. */
export function Picker({ label, items, withTyped, onPick, onPause, children }: Props): ReactElement {
  const listId = useId();
  const [typed, setTyped] = useState('');
  const [at, setAt] = useState(0);
  const found = matching(items, typed).slice(0, SHOWN);
  const shown = withTyped && typed.trim() ? withTyped(found, typed.trim()) : found;
  const marked = Math.min(at, shown.length - 1);
  useEffect(
    () => void document.getElementById(`${listId}-${marked}`)?.scrollIntoView({ block: 'nearest' }),
    [listId, marked],
  );
  const isTyping = typed !== '';
  const notePause = useEffectEvent(() => onPause?.());
  useEffect(() => {
    const timer = isTyping ? setTimeout(notePause, PAUSE_MS) : undefined;
    return () => clearTimeout(timer);
  }, [isTyping]);

  const pick = (item = shown[marked]): void => item && onPick(item.id);
  const onKeyDown = (event: KeyboardEvent): void => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.nativeEvent.isComposing || (!step && event.key !== 'Enter')) return;
    event.preventDefault();
    if (step) setAt((marked + step + shown.length) % shown.length || 0);
    else pick();
  };
  return (
    <>
      <input
        className="picker-input"
        role="combobox"
        aria-label={label}
        aria-expanded
        aria-controls={listId}
        aria-activedescendant={shown.length ? `${listId}-${marked}` : undefined}
        placeholder={label}
        value={typed}
        onChange={({ target }) => {
          setTyped(target.value);
          setAt(0);
        }}
        onKeyDown={onKeyDown}
      />
      <div className="picker-list" id={listId} role="listbox" aria-label={label}>
        {shown.map((item, index) => (
          <div
            key={item.id}
            id={`${listId}-${index}`}
            className="menu-item"
            role="option"
            tabIndex={-1}
            aria-selected={index === marked}
            onClick={() => pick(item)}
            onKeyDown={onKeyDown}
          >
            {item.before}
            <span className="grow clip">{item.label}</span>
            {item.hint && <span className="menu-hint clip">{item.hint}</span>}
          </div>
        ))}
      </div>
      {shown.length === 0 && <p className="picker-note dim">Nothing matches.</p>}
      {children?.(() => pick())}
    </>
  );
}
