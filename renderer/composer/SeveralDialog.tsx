import { isLive, type Sending } from '@shared/session';
import { type KeyboardEvent, type ReactElement, useState } from 'react';
import { useShallow } from 'zustand/react/shallow';
import { shownTabs, useApp } from '../base/app-store';
import { request } from '../base/bridge';
import { tabsInOrder } from '../base/sidebar-view';
import { useUnsent } from '../base/unsent';
import { Button } from '../ui/Button';
import { closeDialog, Dialog } from '../ui/Dialog';
import { formatCount, lastSegment } from '../ui/format';
import { markOf, StateMark } from '../ui/StateMark';
import { useAttempt } from '../ui/use-attempt';

const OUTCOMES = { sent: 'Sent', queued: 'Queued', kept: 'Kept in its queue.', refused: 'Not sent.' };

export function SeveralDialog(): ReactElement {
  const agents = useApp(useShallow((state) => tabsInOrder(state).filter(({ hasTurns }) => hasTurns)));
  const [text, setText] = useUnsent('several');
  const [ticked, setTicked] = useState(() => shownTabs(useApp.getState()).map(({ id }) => id));
  const [sendings, setSendings] = useState<Sending[]>([]);
  const { attempt, isBusy: isSending, problem, setProblem } = useAttempt();
  const ids = agents.map(({ id }) => id).filter((id) => ticked.includes(id));
  const canSend = !isSending && ids.length > 0 && text.trim() !== '';

  const send = (): void => {
    if (!canSend) return;
    setProblem(undefined);
    attempt(async () => {
      const results = await request('composer.sendToEach', { ids, text });
      const refused = results.filter(({ outcome }) => outcome === 'refused').map(({ id }) => id);
      setSendings(results);
      // So that a second press goes only to those that did not get it.
      if (refused.length > 0) setTicked(refused);
      else setText('');
    });
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.key === 'Enter' && (event.ctrlKey || event.metaKey)) send();
  };
  const running = agents.filter(({ state }) => isLive(state)).map(({ id }) => id);
  const hasAll = running.every((id) => ids.includes(id));
  return (
    <Dialog title="Message several sessions" className="wide">
      <textarea
        className="field several-text"
        aria-label="Message to all"
        placeholder="Ctrl+Enter sends"
        readOnly={isSending}
        value={text}
        onChange={({ target }) => setText(target.value)}
        onKeyDown={onKeyDown}
      />
      <ul className="several" aria-label="Recipients">
        {agents.map((tab) => {
          const sending = sendings.find(({ id }) => id === tab.id);
          return (
            <li key={tab.id}>
              <label className="row">
                <input
                  type="checkbox"
                  checked={ticked.includes(tab.id)}
                  onChange={({ target }) =>
                    setTicked([...ticked.filter((id) => id !== tab.id), ...(target.checked ? [tab.id] : [])])
                  }
                />
                <StateMark state={markOf(tab)} />
                <span className="grow clip">
                  {tab.title} <span className="dim">{`${tab.agent} · ${lastSegment(tab.workspace)}`}</span>
                </span>
                {sending && (
                  <span
                    className={sending.outcome === 'refused' ? 'warn' : sending.obstacle ? 'caution' : 'ok'}
                    role="status"
                  >
                    {OUTCOMES[sending.outcome]} {sending.obstacle}
                  </span>
                )}
              </label>
            </li>
          );
        })}
      </ul>
      <p className={problem ? 'warn' : 'dim'} role={problem && 'alert'}>
        {problem ??
          (agents.length > 0 ? 'An agent that is at work gets it when its turn ends.' : 'No agent has a tab.')}
      </p>
      <footer>
        <Button
          kind="link"
          label={hasAll ? 'Tick none' : 'Tick all that run'}
          onClick={() => setTicked(hasAll ? [] : running)}
        />
        <span className="grow" />
        <Button label="Close" onClick={closeDialog} />
        <Button
          kind="primary"
          label={`Send to ${formatCount(ids.length, 'session')}`}
          disabled={!canSend}
          onClick={send}
        />
      </footer>
    </Dialog>
  );
}
