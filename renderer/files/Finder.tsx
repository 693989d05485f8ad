import type { Tab } from '@shared/app-state';
import type { Search } from '@shared/browsing';
import { CaseSensitive, Regex, WholeWord } from 'lucide-react';
import {
  type ComponentProps,
  type KeyboardEvent,
  type ReactElement,
  useEffect,
  useId,
  useLayoutEffect,
  useMemo,
  useRef,
  useState,
} from 'react';
import { useShallow } from 'zustand/react/shallow';
import { goToSpot, type SpotInFiles, useSpotIn } from '../base/spot-in-files';
import { formatCount } from '../ui/format';
import { IconButton } from '../ui/IconButton';
import type { PathIndex } from '../ui/path-index';
import { itemAfterKey } from '../ui/RowList';
import { useWantedField } from './commands';
import { FileRows } from './FileRows';
import type { FileReader } from './file-reader';
import { folderRows, matchRows, type Row } from './rows';
import { useFileList } from './use-file-list';
import { type Searched, useSearch } from './use-search';

const FILES_FOUND = 50;
const SWITCHES = [
  { name: 'matchesCase', label: 'Match case', icon: CaseSensitive },
  { name: 'isWholeWord', label: 'Whole word', icon: WholeWord },
  { name: 'isRegex', label: 'Regular expression', icon: Regex },
] as const;
const LABELS = { folders: 'Folders', name: 'Matching files', text: 'Matching lines' };

/** What is typed may end with a line, as in "cart:42". */
function foundRows(index: PathIndex | undefined, typed: string): Row[] {
  const [, letters = '', line] = /^(.*?)(?::(\d{0,7})(?::\d*)?)?$/s.exec(typed.trim()) ?? [];
  const paths = index?.find(letters, FILES_FOUND) ?? [];
  return paths.map((path) => ({ key: path, path, kind: 'found', line: Number(line) || undefined }));
}

function describeSearch({ matches, hasMore, isDone, search }: Searched, wanted: Search): string {
  if (search !== wanted || !isDone) return 'Searching…';
  const count = `${formatCount(matches.length, 'line')} in ${formatCount(new Set(matches.map(({ path }) => path)).size, 'file')}`;
  return hasMore ? `The first ${count}. There are more.` : matches.length > 0 ? count : 'No line matches.';
}

/** Go to file, the search and the folders, which share one list. */
export function Finder({ tab, reader }: { tab: Tab; reader: FileReader }): ReactElement {
  const { checkout } = tab;
  const {
    field,
    name,
    search,
    openFolders,
    marked: markedKey,
  } = useSpotIn(
    checkout,
    useShallow(({ field, name, search, openFolders, marked }) => ({ field, name, search, openFolders, marked })),
  );
  const shows = (field === 'name' ? name : search.text) ? field : 'folders';
  /** How often the user has asked for a field, each time for fresh results. */
  const [askCount, setAskCount] = useState(0);
  const occasion = `${askCount} ${tab.state}`;
  const { value: index, failure: listFailure } = useFileList(tab, occasion);
  const searched = useSearch(tab.id, shows === 'text' ? search : undefined, occasion);
  const folders = useMemo(() => folderRows(index?.paths ?? [], new Set(openFolders)), [index, openFolders]);
  const rows = useMemo(
    () => (shows === 'folders' ? folders : shows === 'name' ? foundRows(index, name) : matchRows(searched.matches)),
    [shows, folders, index, name, searched.matches],
  );
  const stops = useMemo(() => rows.filter(({ kind }) => kind !== 'heading'), [rows]);
  const marked = stops.find(({ key }) => key === markedKey) ?? stops[0];
  const markedAt = marked ? rows.indexOf(marked) : -1;
  const listId = useId();
  const fields = { name: useRef<HTMLInputElement>(null), text: useRef<HTMLInputElement>(null) };
  const wantedField = useWantedField((wanted) => wanted.field);
  useLayoutEffect(() => {
    if (!wantedField) return;
    fields[wantedField].current?.focus();
    fields[wantedField].current?.select();
    useWantedField.setState({ field: undefined });
    setAskCount((count) => count + 1);
  });

  const fold = ({ path }: Row, isOpen: boolean): void =>
    reader.change({
      marked: path,
      openFolders: [...openFolders.filter((each) => each !== path), ...(isOpen ? [path] : [])],
    });
  const open = (row: Row, movesKeyboard = true): void => {
    if (row.kind === 'folder') {
      fold(row, !row.isOpen);
      return;
    }
    reader.change(shows === 'name' ? { name: '', listTop: 0 } : { marked: `${row.line}:${row.path}` });
    goToSpot(checkout, row.path, row.line);
    if (movesKeyboard) reader.focus();
  };
  /** Enter came before the results of what was typed. */
  const [isEnterDue, setEnterDue] = useState(false);
  const isBehind = shows === 'text' ? searched.search !== search || !(marked || searched.isDone) : !index;
  useEffect(() => {
    reader.stepMatch = (step) => {
      // A search marks its first result without opening it.
      const from = marked && marked.key === markedKey ? stops.indexOf(marked) : Math.min(0, -step);
      const next = shows === 'text' && stops.at((from + step) % stops.length);
      if (next) open(next);
    };
    if (!isEnterDue || isBehind) return;
    setEnterDue(false);
    if (marked) open(marked);
  });
  const onKeyDown = (event: KeyboardEvent): void => {
    const { key, ctrlKey, metaKey, altKey, nativeEvent, target } = event;
    const isInField = target instanceof HTMLInputElement;
    const movesCaret = isInField && ['Home', 'End', 'ArrowLeft', 'ArrowRight', ' '].includes(key);
    if (ctrlKey || metaKey || altKey || nativeEvent.isComposing || movesCaret) return;
    const next = itemAfterKey(stops, marked, key);
    if (next) reader.change({ marked: next.key });
    else if (key === 'Enter') setEnterDue(true);
    else if (key === ' ' && marked) open(marked, false);
    else if (key === 'ArrowRight' && marked?.kind === 'folder') fold(marked, true);
    else if (key === 'ArrowLeft' && marked?.isOpen) fold(marked, false);
    else if (key === 'ArrowLeft' && marked?.depth) reader.change({ marked: marked.path.replace(/[^/]+\/?$/, '') });
    else return;
    event.preventDefault();
  };
  const type = (change: Partial<SpotInFiles>): void => {
    setEnterDue(false);
    // As scrolling does, this puts off the review's next look, which would take the processor from the search.
    reader.controller.scrolledAt = performance.now();
    reader.change({ ...change, marked: undefined, listTop: 0 });
  };
  const fieldProps = (own: SpotInFiles['field'], label: string): ComponentProps<'input'> => ({
    ref: fields[own],
    className: 'field grow',
    role: 'combobox',
    'aria-label': label,
    'aria-expanded': rows.length > 0,
    'aria-controls': rows.length > 0 ? listId : undefined,
    'aria-activedescendant': marked && field === own ? `${listId}-${markedAt}` : undefined,
    placeholder: label,
    spellCheck: false,
    maxLength: 1000,
    onKeyDown,
  });
  const failure = shows === 'text' ? searched.failure : listFailure;
  const note =
    shows === 'text' ? describeSearch(searched, search) : !index ? 'Looking…' : rows.length === 0 && 'No file matches.';
  return (
    <div className="finder column">
      <div className="row">
        <input
          {...fieldProps('name', 'Go to file')}
          value={name}
          onChange={({ target }) => type({ field: 'name', name: target.value })}
        />
      </div>
      <div className="row">
        <input
          {...fieldProps('text', 'Search text')}
          value={search.text}
          onFocus={() => search.text && reader.change({ field: 'text' })}
          onChange={({ target }) => type({ field: 'text', search: { ...search, text: target.value } })}
        />
        {SWITCHES.map(({ name: switched, label, icon }) => (
          <IconButton
            key={switched}
            label={label}
            icon={icon}
            aria-pressed={search[switched]}
            onClick={() => type({ field: 'text', search: { ...search, [switched]: !search[switched] } })}
          />
        ))}
      </div>
      <p className={`selectable ${failure ? 'bad' : 'dim'}`} role="status">
        {failure ?? note}
      </p>
      {rows.length > 0 && (
        <FileRows
          key={shows}
          id={listId}
          checkout={checkout}
          label={LABELS[shows]}
          isTree={shows === 'folders'}
          rows={rows}
          marked={markedAt}
          search={searched.search}
          onOpen={open}
          onKeyDown={onKeyDown}
        />
      )}
    </div>
  );
}
