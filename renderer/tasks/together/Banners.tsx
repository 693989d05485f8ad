import './together.css';
import { withHost } from '@shared/places';
import type { RepositoryView } from '@shared/task';
import { asPlainText, describeTogether, type TogetherView } from '@shared/together';
import { X } from 'lucide-react';
import type { ReactElement } from 'react';
import { wakeForAnswer } from '../../answering/Recipient';
import { useApp } from '../../base/app-store';
import { request } from '../../base/bridge';
import { act, showFailure } from '../../base/failures';
import { LogView } from '../../base/log/LogView';
import { HookOutput } from '../../base/running-writes';
import { Button } from '../../ui/Button';
import { closeDialog, Dialog, showDialog } from '../../ui/Dialog';
import { formatCount, joinFacts } from '../../ui/format';
import { IconButton } from '../../ui/IconButton';
import { Menu, MenuItem } from '../../ui/Menu';
import { inPlainSight } from '../../ui/plain-sight';
import { useHasStood } from '../../ui/use-steady';
import { LandAllDialog } from './LandAllDialog';

function LogDialog({ dir }: { dir: string }): ReactElement {
  const view = useApp((state) => state.repositories.find((each) => each.dir === dir)?.together);
  const { logId, headline, culprits = [], tasks = [] } = view ?? {};
  const [first = dir, ...others] = [...culprits, ...tasks.slice(0, 1)].map((task) => task.dir);
  return (
    <Dialog title="Checked together" className="with-log">
      <p role="status">{view && asPlainText(describeTogether(view))}</p>
      {logId && <LogView key={logId} dir={first} otherDirs={others} checkId={logId} headline={headline} />}
      <footer>
        <Button label="Close" autoFocus onClick={closeDialog} />
      </footer>
    </Dialog>
  );
}

function Sign({ view: { state, isStale, landing } }: { view: TogetherView }): ReactElement {
  const isPending = (landing ?? { state }).state === 'running' || (!landing && (isStale || state === 'stopped'));
  const hasPassed = landing ? landing.state === 'done' : state === 'passed';
  const [sign, tone] = isPending
    ? ['◌', 'dim']
    : hasPassed
      ? ['✓', 'ok']
      : state === 'failed'
        ? ['✕', 'bad']
        : ['!', 'caution'];
  return (
    <span className={tone} aria-hidden>
      {sign}
    </span>
  );
}

function Actions({ dir, view }: { dir: string; view: TogetherView }): ReactElement {
  const { id, state, isStale, logId, culprits, landing, tasks } = view;
  const isUnderWay = (landing ?? view).state === 'running';
  const isCurrent = !isStale && !landing;
  // The buttons change when the check ends, perhaps under a click.
  const isSteady = useHasStood(`${id} ${state} ${isCurrent} ${isUnderWay}`, true);
  const button = (label: string, run: () => void): ReactElement => (
    <Button label={label} aria-disabled={!isSteady} onClick={() => isSteady && run()} />
  );
  const send = (to: string): void =>
    void request('together.send', { dir, id, to })
      .then((lead) => wakeForAnswer(lead.id))
      .catch(showFailure);
  const canLand = isCurrent && state === 'passed';
  const canSend = isCurrent && culprits.some(({ title }) => title !== view.sentTo);
  return (
    <span className="row">
      {logId && !landing && button('Show the log', () => showDialog(<LogDialog dir={dir} />))}
      {isUnderWay && button('Stop', () => act('together.stop', { dir, id }))}
      {!isUnderWay &&
        !canLand &&
        landing?.state !== 'done' &&
        button('Check again', () => act('together.start', { dir }))}
      {canSend && (
        <Menu trigger={<Button label="Send to an agent" />} align="end">
          {culprits.map((task) => (
            <MenuItem key={task.id} onSelect={() => send(task.dir)}>
              {task.title}
            </MenuItem>
          ))}
        </Menu>
      )}
      {canLand &&
        button(tasks.length > 1 ? 'Land them all…' : 'Land it…', () => showDialog(<LandAllDialog dir={dir} id={id} />))}
      {!isUnderWay && <IconButton label="Dismiss" icon={X} onClick={() => act('together.dismiss', { dir, id })} />}
    </span>
  );
}

function Banner({ repository: { dir, name }, view }: { repository: RepositoryView; view: TogetherView }): ReactElement {
  const { state, isStale, tasks, onto, runs, headline, leftOut, remarks, landing, sentTo } = view;
  const facts = joinFacts(
    withHost(name, dir),
    !landing && `${formatCount(tasks.length, 'task')} checked on ${onto}`,
    state === 'running' && runs > 1 && `run ${runs}`,
    sentTo && `sent to ${sentTo}`,
  );
  const details = landing
    ? []
    : [...leftOut.map(({ title, reason }) => `${title} is left out: ${reason}.`), ...remarks];
  const cause = landing ? landing.problem : !isStale && state !== 'passed' && headline;
  return (
    <section className="together row" aria-label={`${name} together`}>
      <Sign view={view} />
      <div className="grow selectable">
        <p role="status">
          {describeTogether(view).map((piece) =>
            typeof piece === 'string' ? piece : <b key={piece.id}>{piece.title}</b>,
          )}
        </p>
        <div className="together-details dim">
          <p>
            {facts}
            {cause && ' · '}
            {cause && <code>{inPlainSight(cause)}</code>}
          </p>
          {details.map((detail) => (
            <p key={detail}>{inPlainSight(detail)}</p>
          ))}
          <HookOutput text={landing?.output ?? ''} />
        </div>
      </div>
      <Actions dir={dir} view={view} />
    </section>
  );
}

export function TogetherBanners(): ReactElement[] {
  return useApp((state) => state.repositories).flatMap((repository) =>
    repository.together ? <Banner key={repository.dir} repository={repository} view={repository.together} /> : [],
  );
}
