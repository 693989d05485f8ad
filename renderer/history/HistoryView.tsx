import type { ConversationSummary, SearchHit } from '@shared/history';
import { conversationKey } from '@shared/page';
import type { KeyboardEvent, ReactElement } from 'react';
import { useRef, useState } from 'react';
import { request } from '../base/bridge';
import { useHistoryActivity } from '../base/history-activity';
import { showView } from '../base/view';
import { Button } from '../ui/Button';
import { showDialog } from '../ui/Dialog';
import { Empty } from '../ui/Empty';
import { faultBlock, Guard } from '../ui/Guard';
import { Problem } from '../ui/Problem';
import { itemAfterKey, RowList } from '../ui/RowList';
import { useLoaded } from '../ui/use-loaded';
import { useNow } from '../ui/use-now';
import { View } from '../ui/View';
import { deleteConversation, openConversation, toggleArchived, undoArchiving } from './actions';
import { ConversationDetail } from './ConversationDetail';
import { ConversationRow } from './ConversationRow';
import { DeletedDialog } from './DeletedDialog';
import { HistoryFilters } from './HistoryFilters';
import { useHistory } from './history-store';
import { IndexStatus } from './IndexStatus';
import { UndoNote } from './UndoNote';
import './history.css';
import '../base/prose.css';

const ROWS_A_STEP = 200;
const HITS_A_STEP = 30;

type Row = ConversationSummary | SearchHit;

const ACTIONS: Record<string, (row: Row) => void> = {
  enter: (row) => openConversation(row, false),
  r: (row) => openConversation(row, false),
  f: (row) => openConversation(row, true),
  a: toggleArchived,
  delete: deleteConversation,
};

export function HistoryView(): ReactElement {
  const { text, filter, selectedKey, openAt, edition } = useHistory();
  const progress = useHistoryActivity(({ indexing, indexedAt }) => indexing?.done ?? indexedAt);
  const hostsAt = useHistoryActivity((activity) => activity.hostsAt);
  const [steps, setSteps] = useState(1);
  const list = useRef<HTMLDivElement>(null);
  const field = useRef<HTMLInputElement>(null);
  /** The list has the keyboard straight from a search, which the user may well go on typing. */
  const isMidSearch = useRef(false);
  const now = Math.floor(useNow() / 1000) * 1000;
  const isSearch = text.trim() !== '';
  const limit = steps * (isSearch ? HITS_A_STEP : ROWS_A_STEP);

  const listing = useLoaded(() => request('history.list', filter), [filter, edition, hostsAt]);
  const found = useLoaded(
    async () => (isSearch ? request('history.search', { text, filter, limit: limit + 1 }) : undefined),
    [text, listing, limit, progress],
  );
  const all: Row[] | undefined = (isSearch && found.value) || listing.value?.conversations;
  const chosen = all?.find((row) => conversationKey(row) === selectedKey);
  // Another view may have led to a conversation that is far down the list.
  const rows = all?.filter((row, index) => index < limit || row === chosen) ?? [];
  const selected = chosen ?? rows[0];
  const select = (row: Row): void => useHistory.setState({ selectedKey: conversationKey(row), openAt: undefined });
  const failure = listing.failure ?? found.failure;

  const onSearchKey = (event: KeyboardEvent): void => {
    if (event.nativeEvent.isComposing || !/^(Enter|Arrow(Up|Down))$/.test(event.key)) return;
    event.preventDefault();
    const next = itemAfterKey(rows, selected, event.key);
    if (next) select(next);
    list.current?.focus();
    isMidSearch.current = isSearch;
  };

  const onListKey = (event: KeyboardEvent): void => {
    if (event.target !== list.current) return;
    const key = event.key.toLowerCase();
    const isChord = event.metaKey || (event.ctrlKey && !event.getModifierState('AltGraph'));
    if (isChord && key === 'z' && !event.shiftKey) undoArchiving();
    const isTyping = !isChord && /^(.|backspace|dead|process)$/u.test(key);
    if (!isTyping || (ACTIONS[key] && !isMidSearch.current)) return;
    // The key then has its effect in the field.
    event.stopPropagation();
    field.current?.focus();
  };
  const endSearch = (): void => {
    isMidSearch.current = false;
  };

  const nothing = (): ReactElement => {
    if (failure)
      return (
        <Empty title="The history cannot be read" isFailure>
          {failure}
        </Empty>
      );
    if (!all) return <Empty title="Looking for conversations…" />;
    if (isSearch)
      return (
        <Empty title="Nothing matches">
          Each word must be there, in one message, page or answer. The filters apply too.
        </Empty>
      );
    return (
      <Empty title="No conversations here">
        What is said with Claude Code, Codex, OpenCode, Pi and Copilot CLI on this machine and its hosts shows here, in
        Recto or not.
      </Empty>
    );
  };

  return (
    <View label="History" onClose={() => showView('tabs')}>
      <div
        className="view-side column"
        onKeyDownCapture={onListKey}
        onFocusCapture={endSearch}
        onMouseDownCapture={endSearch}
      >
        <header>
          <input
            ref={field}
            className="field"
            type="search"
            aria-label="Search history"
            placeholder="Search for words, or a commit’s hash"
            value={text}
            onKeyDown={onSearchKey}
            onChange={({ target }) => {
              useHistory.setState({ text: target.value, selectedKey: undefined });
              setSteps(1);
            }}
          />
          <HistoryFilters conversations={listing.value?.conversations ?? []} />
        </header>
        {listing.value?.problems.map((problem) => (
          <Problem key={problem} className="view-note selectable" text={problem} />
        ))}
        {rows.length === 0 || failure ? (
          nothing()
        ) : (
          <RowList
            ref={list}
            label="Conversations"
            items={rows}
            selected={selected}
            keyOf={conversationKey}
            onSelect={select}
            actions={ACTIONS}
          >
            {(row) => <ConversationRow row={row} now={now} />}
          </RowList>
        )}
        <UndoNote onUndo={() => (list.current ?? field.current)?.focus()} />
        <footer className="row">
          <IndexStatus />
          {(all?.length ?? 0) > limit && <Button kind="link" label="Show more" onClick={() => setSteps(steps + 1)} />}
          <span className="grow" />
          <Button kind="link" label="Usage" onClick={() => showView('usage')} />
          <Button kind="link" label="Deleted…" onClick={() => showDialog(<DeletedDialog />)} />
        </footer>
      </div>
      {selected ? (
        <Guard key={conversationKey(selected)} name="This conversation" shows={selected} fallback={faultBlock}>
          <ConversationDetail row={selected} openAt={chosen && openAt} />
        </Guard>
      ) : (
        <div className="view-detail" />
      )}
    </View>
  );
}
