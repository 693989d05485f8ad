import { conversationOf } from '@shared/app-state';
import { describeBlame, type RecordedTurn } from '@shared/origin';
import { conversationKey } from '@shared/page';
import type { ReactElement } from 'react';
import { useApp } from '../base/app-store';
import { request } from '../base/bridge';
import type { Commands } from '../base/commands';
import { showMoment } from '../base/moment-in-history';
import { showTurn } from '../base/turn-in-timeline';
import { Button } from '../ui/Button';
import { closeDialog, Dialog, showDialog } from '../ui/Dialog';
import { formatTime } from '../ui/format';
import { Problem } from '../ui/Problem';
import { useLoaded } from '../ui/use-loaded';
import { TurnStory } from './TurnStory';
import './why.css';

type Line = Parameters<Commands['why']>[0];

/** To the Timeline of the tab that has the conversation, or else to History. */
function WayToTurn({ turn: { conversation, at } }: { turn: RecordedTurn }): ReactElement {
  const tabId = useApp(
    ({ tabs }) =>
      tabs.find((tab) =>
        tab.conversations.some(({ id }) => conversationKey(conversationOf(tab, id)) === conversationKey(conversation)),
      )?.id,
  );
  const go = (): void => {
    closeDialog();
    if (tabId) showTurn(tabId, at);
    else showMoment({ conversation, at });
  };
  return <Button kind="primary" label={tabId ? 'Show in Timeline' : 'Show in History'} onClick={go} />;
}

function WhyDialog({ id, path, line, tree }: Line): ReactElement {
  const { value: origin, failure } = useLoaded(() => request('origins.ofLine', { id, path, line, tree }), []);
  const turn = origin?.turn;
  // Asked apart, because reading a transcript may take a moment. A turn with no prompt is not in its transcript.
  const background = useLoaded(
    async () =>
      turn && {
        found:
          turn.prompt === undefined
            ? undefined
            : await request('origins.background', { id, conversation: turn.conversation, at: turn.at }),
      },
    [turn],
  );

  return (
    <Dialog title="Why is this line here?" className="wide why">
      <p className="dim selectable">{`${path}:${line}`}</p>
      <Problem text={failure} className="selectable" />
      {!origin && !failure && <p role="status">Looking…</p>}
      {origin && (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, and so must take the keyboard.
        <section className="why-answer scroller selectable" aria-label="Origin" aria-live="polite" tabIndex={0}>
          <pre className="listing">{origin.text || ' '}</pre>
          {turn ? <TurnStory turn={turn} background={background.value?.found} /> : <p>{origin.doubt}</p>}
          {background.value && !background.value.found && (
            <p className="dim">Its conversation is not in History, so its plan and comments cannot be shown.</p>
          )}
          <Problem text={background.failure} />
          <h3>Git’s blame</h3>
          <p>{describeBlame(origin.blame, formatTime)}</p>
        </section>
      )}
      <footer>
        <Button label="Close" onClick={closeDialog} />
        {turn && background.value?.found && <WayToTurn turn={turn} />}
      </footer>
    </Dialog>
  );
}

export const showWhy: Commands['why'] = (line) => showDialog(<WhyDialog key={JSON.stringify(line)} {...line} />);
