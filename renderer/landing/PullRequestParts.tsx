import { type PullRequestView, pullRequestWords } from '@shared/pull-request';
import { nameFiles } from '@shared/task';
import type { ReactElement } from 'react';
import { runCommand } from '../base/commands';
import { act } from '../base/failures';
import { PullRequestWords } from '../base/outcomes';
import { Button } from '../ui/Button';
import { formatCount, formatTime, joinFacts } from '../ui/format';
import { inPlainSight } from '../ui/plain-sight';
import { isSubmitKey } from './MessageBox';
import type { OnForge } from './use-forge';

const REVIEWS: Record<PullRequestView['review'], string | undefined> = {
  approved: 'approved',
  'changes-requested': 'changes requested',
  awaited: 'awaits review',
  none: undefined,
};

interface FormProps {
  forge: OnForge;
  commit?: string;
  /** What Ctrl+Enter, or Cmd+Enter, does. */
  onSubmit(): void;
}

export function PullRequestForm({ forge, commit, onSubmit }: FormProps): ReactElement {
  const { offer, title, body, base, isDraft, setDraft } = forge;
  return (
    <fieldset
      className="part pull-request"
      aria-label="Pull request"
      onKeyDown={(event) => isSubmitKey(event) && onSubmit()}
    >
      <span className="caption">
        Pull request of commit {commit?.slice(0, 7)} to {offer?.project}
        {offer?.fork && `, from ${offer.fork}`}
      </span>
      <input
        className="field"
        aria-label="Title"
        placeholder="Title"
        value={title.text}
        onChange={({ target }) => title.change(target.value)}
      />
      <textarea
        className="field"
        aria-label="Description"
        placeholder="Description"
        value={body.text}
        onChange={({ target }) => body.change(target.value)}
      />
      <div className="row">
        <label className="row">
          Base
          <input
            className="field base"
            spellCheck={false}
            value={base.text}
            onChange={({ target }) => base.change(target.value)}
          />
        </label>
        <label className="row">
          <input type="checkbox" checked={isDraft} onChange={({ target }) => setDraft(target.checked)} />
          Draft
        </label>
      </div>
    </fieldset>
  );
}

interface Props {
  dir: string;
  pullRequest: PullRequestView;
  /** The checkout's. */
  commit?: string;
  /** What the dialog says already. */
  said?: string;
  onRefresh(): void;
  onShowComments(): void;
}

export function PullRequestStatus({ dir, pullRequest, commit, said, onRefresh, onShowComments }: Props): ReactElement {
  const { title, url, state, base, checks, review, included, trouble, areFailuresSent } = pullRequest;
  const { isDraft, merge, openThreads, hasOthersCommits, asksAgainAt } = pullRequest;
  const isOpen = state === 'open';
  const more = [isDraft && 'draft', REVIEWS[review]].filter((each) => isOpen && each !== pullRequestWords(pullRequest));
  const facts = joinFacts(
    `commit ${pullRequest.commit.slice(0, 7)} into ${base}`,
    checks.total > 0 && `${checks.passed} of ${checks.total} checks passed`,
    ...more,
  );
  return (
    <section className="part pull-request" aria-label="Pull request">
      <p className="row">
        <span className="fixed">
          <PullRequestWords pullRequest={pullRequest} />
        </span>
        <button type="button" className="link clip shrinks" title={url} onClick={() => act('app.openLink', { url })}>
          {inPlainSight(title)}
        </button>
      </p>
      <p className="row">
        <span className="grow dim selectable">{facts}</span>
        <Button kind="link" label="Refresh" onClick={onRefresh} />
      </p>
      {isOpen && checks.failed.length > 0 && (
        <p className="row">
          <span className="grow bad">Failed: {inPlainSight(nameFiles(checks.failed.map(({ name }) => name)))}</span>
          {areFailuresSent ? (
            <span className="dim">Sent to the agent</span>
          ) : (
            <Button label="Send the log" onClick={() => runCommand('send-forge-failures', dir)} />
          )}
        </p>
      )}
      {isOpen && openThreads > 0 && (
        <p>
          <Button
            kind="link"
            label={`${formatCount(openThreads, 'thread')} of its reviewers not resolved`}
            onClick={onShowComments}
          />
        </p>
      )}
      {isOpen && hasOthersCommits && (
        <p className="caution">It has commits that this checkout lacks, and that you have not seen here.</p>
      )}
      {isOpen && included !== commit && <p>It lacks this checkout’s commit {commit?.slice(0, 7)}.</p>}
      {isOpen && merge === 'conflicts' && included === commit && (
        <p>Bring {base} into this branch, as Update does, and push again.</p>
      )}
      {trouble && (
        <p className="selectable">
          {!said?.includes(trouble) && trouble} {asksAgainAt && `Recto asks again at ${formatTime(asksAgainAt)}.`}
        </p>
      )}
    </section>
  );
}
