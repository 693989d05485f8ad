import { conversationOf, type Tab } from '@shared/app-state';
import { type KeyboardEvent, type ReactElement, useEffect, useMemo, useRef, useState } from 'react';
import { CheckoutFrame } from '../base/CheckoutFrame';
import { useTurnInTimeline } from '../base/turn-in-timeline';
import { Button } from '../ui/Button';
import { Empty } from '../ui/Empty';
import { formatCount, joinFacts } from '../ui/format';
import { Problem } from '../ui/Problem';
import { Select } from '../ui/Select';
import { ShownContext } from './context';
import { placeIn } from './place';
import { TurnView } from './TurnView';
import { turnAtTop, turnsIn, useRestored, useScrollPlace } from './use-scroll-place';
import { useStretch } from './use-stretch';

/** Gives the keyboard to the turn after or before the one that has it, or else to the one at the top. */
function stepTo(list: HTMLElement | null, by: 1 | -1): void {
  const turns = turnsIn(list);
  const index = turns.findIndex((turn) => turn.contains(document.activeElement));
  const turn = index < 0 ? turnAtTop(list) : turns[index + by];
  turn?.focus({ preventScroll: true });
  if (turn && list) list.scrollTop = turn.offsetTop;
}

/** The turns of `session`, shown in `tab`. */
export function TurnList({ tab, session }: { tab: Tab; session: Tab }): ReactElement {
  const { agent, host, agentName, conversations } = session;
  const place = useScrollPlace(tab.id, placeIn(tab.id, conversations[0]?.id));
  const { aim, list, unfolded } = place;
  const { stretch, failure, aim: readFor } = useStretch(session, aim);
  const current = readFor === aim ? stretch : undefined;
  useRestored(place, current);
  const conversationId = stretch?.conversationId ?? conversations[0]?.id ?? '';
  const latest = useRef(place);
  latest.current = place;

  const wanted = useTurnInTimeline((state) => (state.wanted?.id === tab.id ? state.wanted : undefined));
  const [marked, setMarked] = useState<{ sought?: number; at?: number }>({});
  useEffect(() => {
    if (!wanted) return;
    useTurnInTimeline.setState({ wanted: undefined });
    latest.current.goTo({ at: wanted.at });
    setMarked({ sought: wanted.at });
  }, [wanted]);
  useEffect(() => {
    if (marked.sought === undefined || !current || aim.at !== marked.sought) return;
    setMarked({ at: current.foundAt });
    const turn = turnsIn(list.current).find(({ dataset }) => Number(dataset.at) === current.foundAt);
    turn?.focus({ preventScroll: true });
  }, [marked, current, aim, list]);

  /** Which of the turns takes the keyboard once they have been read. */
  const awaitedEnd = useRef<0 | -1>(undefined);
  useEffect(() => {
    if (!current || awaitedEnd.current === undefined) return;
    // The user may have gone on to something else meanwhile.
    if (document.activeElement === list.current)
      turnsIn(list.current).at(awaitedEnd.current)?.focus({ preventScroll: true });
    awaitedEnd.current = undefined;
  }, [current, list]);

  const go = (end: 'first' | 'latest'): void => {
    awaitedEnd.current = end === 'first' ? 0 : -1;
    place.goTo({ conversationId, at: end === 'first' ? 0 : undefined });
    list.current?.focus({ preventScroll: true });
  };
  const keys: Record<string, () => void> = {
    j: () => stepTo(list.current, 1),
    k: () => stepTo(list.current, -1),
    Home: () => go('first'),
    End: () => go('latest'),
  };
  const handleKey = (event: KeyboardEvent): void => {
    const { key, ctrlKey, metaKey, altKey, target } = event;
    if (!keys[key] || ctrlKey || metaKey || altKey || !list.current?.contains(target as Node)) return;
    event.preventDefault();
    keys[key]();
    // Not at the scroll event: turns that are read before then would put the list back.
    if (stretch) place.note(stretch);
  };
  const shown = useMemo(
    () => ({
      tabId: tab.id,
      sessionId: session.id,
      agentName,
      checkout: tab.checkout,
      conversation: conversationOf({ agent, host }, conversationId),
      unfolded,
      toggle: (key: string) => latest.current.toggle(key),
    }),
    [tab.id, tab.checkout, session.id, agent, host, agentName, conversationId, unfolded],
  );

  return (
    <CheckoutFrame view="timeline" keyboardHome={() => list.current} onKeyDown={handleKey}>
      <div className="row timeline-bar">
        <span className="grow clip dim">
          {joinFacts(tab.id !== session.id && session.title, agentName, stretch && formatCount(stretch.count, 'turn'))}
        </span>
        {conversations.length > 1 && (
          <Select
            label="Conversation"
            value={conversationId}
            options={conversations.map(({ id }, back) => [
              id,
              back ? `${formatCount(back, 'conversation')} back` : 'This conversation',
            ])}
            onChange={(id) => place.goTo({ conversationId: id })}
          />
        )}
        <Button kind="link" label="First turn" title="Home" onClick={() => go('first')} />
        <Button kind="link" label="Latest turn" title="End" onClick={() => go('latest')} />
      </div>
      {stretch && <Problem className="timeline-note" text={failure} />}
      {Boolean(stretch?.problems.length) && <p className="timeline-note dim">{stretch?.problems.join(' ')}</p>}
      <section
        ref={list}
        className="turn-list scroller selectable"
        aria-label="Turns"
        // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, and so must take the keyboard.
        tabIndex={0}
        onScroll={() => stretch && place.note(stretch)}
      >
        <div>
          {!stretch && failure && (
            <Empty title="The conversation cannot be read" isFailure>
              {failure}
            </Empty>
          )}
          {stretch?.count === 0 && (
            <Empty title="No turns yet">
              Each prompt will be here, with what {agentName} ran, changed and replied.
            </Empty>
          )}
          <ShownContext value={shown}>
            {stretch?.turns.map((turn) => (
              <TurnView key={`${turn.number} ${turn.at}`} turn={turn} isMarked={turn.at === marked.at} />
            ))}
          </ShownContext>
        </div>
      </section>
    </CheckoutFrame>
  );
}
