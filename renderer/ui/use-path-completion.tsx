import {
  type ComponentProps,
  type KeyboardEvent,
  type ReactNode,
  type RefObject,
  useId,
  useMemo,
  useState,
} from 'react';
import { flushSync } from 'react-dom';
import type { PathIndex } from './path-index';
import { inPlainSight } from './plain-sight';
import { useEscape } from './use-escape';
import { useLoaded } from './use-loaded';

const FILES_SHOWN = 7;
/** How far before the caret the "@" may be. */
const LONGEST_PATH = 500;

interface Options {
  box: RefObject<HTMLTextAreaElement | null>;
  text: string;
  write(text: string): void;
  /** Differs whenever `listPaths` would list another place's files. */
  source: string;
  /** Called each time that an "@" is begun. */
  listPaths(): Promise<PathIndex>;
}

interface Completion {
  boxProps: Pick<
    ComponentProps<'textarea'>,
    'aria-autocomplete' | 'aria-controls' | 'aria-activedescendant' | 'onSelect' | 'onBlur'
  >;
  /** Call when the user has changed the text. */
  noteTyping(): void;
  /** Gives whether the key was the list's. */
  handleKey(event: KeyboardEvent): boolean;
  list: ReactNode;
}

/** Offers the paths that match what follows "@" in a text box. */
export function usePathCompletion({ box, text, write, source, listPaths }: Options): Completion {
  const listId = useId();
  /** Absent while no files are to be offered. */
  const [caret, setCaret] = useState<number>();
  const [at, setAt] = useState(0);
  const beforeCaret = caret === undefined ? '' : text.slice(Math.max(0, caret - LONGEST_PATH), caret);
  const typed = /(?:^|\s)@(\S*)$/.exec(beforeCaret)?.[1];
  const [begun, setBegun] = useState({ isOpen: false, count: 0 });
  if (begun.isOpen !== (typed !== undefined))
    setBegun({ isOpen: !begun.isOpen, count: begun.count + Number(!begun.isOpen) });
  // The last list serves while the next is being read.
  const { value: listed } = useLoaded(
    async () => (begun.isOpen ? { source, index: await listPaths() } : undefined),
    [source, begun.count],
  );
  const index = listed?.source === source ? listed.index : undefined;
  const files = useMemo(() => (typed === undefined ? [] : (index?.find(typed, FILES_SHOWN) ?? [])), [index, typed]);
  const marked = Math.min(at, files.length - 1);
  const isOffering = files.length > 0;
  useEscape(isOffering, () => setCaret(undefined));

  const pick = (path = ''): void => {
    if (caret === undefined || typed === undefined) return;
    const before = `${text.slice(0, caret - typed.length)}${/\s/.test(path) ? `"${path}"` : path} `;
    flushSync(() => write(before + text.slice(caret).replace(/^ /, '')));
    box.current?.setSelectionRange(before.length, before.length);
    setCaret(undefined);
  };
  return {
    boxProps: {
      'aria-autocomplete': 'list',
      'aria-controls': isOffering ? listId : undefined,
      'aria-activedescendant': isOffering ? `${listId}-${marked}` : undefined,
      onSelect: ({ currentTarget }) =>
        setCaret((known) => (known === currentTarget.selectionStart ? known : undefined)),
      onBlur: () => setCaret(undefined),
    },
    noteTyping() {
      setCaret(box.current?.selectionStart);
      setAt(0);
    },
    handleKey(event) {
      const { key, ctrlKey, metaKey, shiftKey, altKey, nativeEvent } = event;
      if (!isOffering || ctrlKey || metaKey || shiftKey || altKey || nativeEvent.isComposing) return false;
      const step = { ArrowDown: 1, ArrowUp: -1 }[key];
      if (step) setAt((marked + step + files.length) % files.length);
      else if (key === 'Enter' || key === 'Tab') pick(files[marked]);
      else return false;
      event.preventDefault();
      return true;
    },
    list: isOffering && (
      <div className="menu" id={listId} role="listbox" aria-label="Matching files">
        {files.map((path, row) => (
          <div
            key={path}
            id={`${listId}-${row}`}
            className="menu-item"
            role="option"
            tabIndex={-1}
            aria-selected={row === marked}
            onMouseDown={(event) => {
              // The keyboard stays in the box.
              event.preventDefault();
              pick(path);
            }}
          >
            <span className="clip">{inPlainSight(path)}</span>
          </div>
        ))}
      </div>
    ),
  };
}
