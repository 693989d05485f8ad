import type { ShownTurn } from '@shared/timeline';
import { Fragment, memo, type ReactElement } from 'react';
import { mayAsk } from '../base/bridge';
import { hasCommand, runCommand } from '../base/commands';
import { showFailure } from '../base/failures';
import { openFile } from '../base/file-links';
import { CheckWords } from '../base/outcomes';
import { Prose } from '../base/Prose';
import { showInChanges } from '../base/spot-in-changes';
import { Button } from '../ui/Button';
import { formatCount, formatTime, joinFacts } from '../ui/format';
import { inPlainSight } from '../ui/plain-sight';
import { useShown } from './context';
import { AnswerTitle, TurnEvents, Words } from './TurnEvents';

const EDITS_SHOWN = 20;

function showDiff(checkout: string, turn: number, path?: string): void {
  showInChanges({ checkout, scope: { since: 'turn', turn }, path }).catch(showFailure);
}

function Prompt({ turn: { number, at, cause, prompt, answers, isRewound } }: { turn: ShownTurn }): ReactElement {
  const { agentName } = useShown();
  const who = { prompt: 'You', answer: 'Your answer', other: `${agentName} went on by itself` }[cause];
  const causes = answers.filter(({ isCause }) => isCause);
  return (
    <div className={cause === 'other' ? 'turn-prompt' : 'turn-prompt from-user'}>
      <div className="row dim turn-head">
        <h2>Turn {number}</h2>
        <span className="grow">
          {joinFacts(isRewound && 'Rewound', who)}
          {causes.map((answer, index) => (
            <Fragment key={index}>
              {index === 0 ? ': ' : ', '}
              <AnswerTitle answer={answer} />
            </Fragment>
          ))}
        </span>
        <time>{formatTime(at)}</time>
      </div>
      {prompt && <Words text={prompt} foldKey={`${at} prompt`} />}
    </div>
  );
}

/** By its snapshots. Where there are none, or none yet, by what the transcript says of the agent's edit tools. */
function FilesChanged({ turn: { files, edits, editsOutside, diffNumber } }: { turn: ShownTurn }): ReactElement | null {
  const { tabId, checkout } = useShown();
  const count = files?.count ?? edits.length;
  const listed: { path: string; added?: number; removed?: number }[] =
    files?.first ?? edits.slice(0, EDITS_SHOWN).map((path) => ({ path }));
  if (count === 0) return null;
  const canOpen = diffNumber !== undefined || mayAsk('browsing.find');
  const open = (path: string): void =>
    diffNumber === undefined ? openFile(tabId, { path }, false) : showDiff(checkout, diffNumber, path);
  return (
    <ul className="turn-files" aria-label={files ? 'Files changed' : 'Files edited'}>
      <li className="dim">{files ? `Changed ${formatCount(count, 'file')}` : 'Its edit tools wrote'}</li>
      {listed.map(({ path, added, removed }) => (
        <li key={path} className="row">
          {editsOutside.includes(path) || !canOpen ? (
            <code className="clip" title={editsOutside.includes(path) ? 'Outside this checkout' : undefined}>
              {inPlainSight(path)}
            </code>
          ) : (
            <button type="button" className="link clip" onClick={() => open(path)}>
              <code>{inPlainSight(path)}</code>
            </button>
          )}
          <span className="dim">{[added && `+${added}`, removed && `−${removed}`].filter(Boolean).join(' ')}</span>
        </li>
      ))}
      {count > listed.length && <li className="dim">and {count - listed.length} more</li>}
    </ul>
  );
}

export const TurnView = memo(function TurnView({
  turn,
  isMarked,
}: {
  turn: ShownTurn;
  isMarked: boolean;
}): ReactElement {
  const { tabId, sessionId: id, agentName, checkout, conversation } = useShown();
  const { number, at, replyHtml, check, files, diffNumber, diffNote, isUnderWay, isRewound } = turn;
  return (
    <article
      className="turn"
      aria-label={`Turn ${number}`}
      aria-current={isMarked}
      tabIndex={-1}
      data-at={at}
      data-rewound={isRewound}
    >
      <Prompt turn={turn} />
      <TurnEvents turn={turn} />
      <FilesChanged turn={turn} />
      {check && (
        <p className="turn-check">
          <CheckWords check={check} /> <code className="dim">{inPlainSight(check.headline ?? check.command)}</code>
        </p>
      )}
      {replyHtml && <Prose html={replyHtml} sessionId={tabId} />}
      {isUnderWay && <p className="dim">{agentName} is in this turn now…</p>}
      <p className="row turn-actions">
        {files?.count === 0 && <span className="dim">No file changed.</span>}
        {diffNumber !== undefined && files?.count !== 0 && (
          <Button kind="link" label="Show its diff" onClick={() => showDiff(checkout, diffNumber)} />
        )}
        {turn.canTryAgain && hasCommand('try-again') && (
          <Button
            kind="link"
            label="Try again from here…"
            onClick={() => runCommand('try-again', { id, conversation, at })}
          />
        )}
        {diffNote && files?.count !== 0 && <span className="dim">{diffNote}</span>}
      </p>
      <TurnEvents turn={turn} isAfterReply />
    </article>
  );
});
