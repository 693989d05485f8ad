import type { Tab } from '@shared/app-state';
import { describeConflict } from '@shared/task';
import { firstConflict } from '@shared/task-steps';
import { Ellipsis, X } from 'lucide-react';
import type { ReactElement } from 'react';
import { useShallow } from 'zustand/react/shallow';
import { describeLeft, moveToAccount } from '../base/account-controls';
import { otherAccountsOf } from '../base/accounts';
import { taskAt, useApp } from '../base/app-store';
import { commandItem, keysOf, runCommand } from '../base/commands';
import { dragging } from '../base/dragging';
import { act } from '../base/failures';
import { ViewSwitch } from '../base/ViewSwitch';
import { joinFacts, lastSegment } from '../ui/format';
import { IconButton } from '../ui/IconButton';
import { Menu, MenuItem, MenuSeparator } from '../ui/Menu';
import { inPlainSight } from '../ui/plain-sight';
import { markOf, StateMark } from '../ui/StateMark';
import { UpdateButton } from './UpdateButton';

function Buttons({ tab, isInSplit }: { tab: Tab; isInSplit: boolean }): ReactElement {
  const isAttempt = useApp((state) => taskAt(state, tab.task)?.group !== undefined);
  const otherAccounts = useApp(useShallow((state) => otherAccountsOf(state, tab)));
  return (
    <>
      <button type="button" className="chip may-go" title={keysOf('split')} onClick={() => runCommand('split')}>
        Split
      </button>
      <Menu trigger={<IconButton label="More for this session" icon={Ellipsis} />} align="end">
        <MenuItem {...commandItem('shell-beside')} />
        <MenuItem {...commandItem('turn-split')} disabled={!isInSplit} />
        <MenuSeparator />
        <MenuItem {...commandItem('message-several')} />
        <MenuItem {...commandItem('second-opinion')} />
        <MenuItem {...commandItem('continue-with')} />
        {otherAccounts.map((account) => (
          <MenuItem
            key={account.name}
            hint={describeLeft(account)}
            onSelect={() => void moveToAccount([tab], account.name)}
          >
            Continue on {account.name}
          </MenuItem>
        ))}
        <MenuItem {...commandItem('land')} />
        {isAttempt && <MenuItem {...commandItem('compare-attempts')} />}
        {tab.task && <MenuItem {...commandItem('archive-task')} />}
        <MenuSeparator />
        <MenuItem {...commandItem('rename-tab')} />
        <MenuItem {...commandItem('sleep')} disabled={!tab.hasTurns || tab.state !== 'idle'} />
        <MenuItem {...commandItem('close-tab')} />
      </Menu>
    </>
  );
}

export function SessionHeading({
  tab,
  hasButtons,
  isInSplit,
}: {
  tab: Tab;
  hasButtons: boolean;
  isInSplit: boolean;
}): ReactElement {
  const { id, dir, host, branch, conflicts } = tab;
  const task = useApp((state) => taskAt(state, tab.task));
  const { title } = task?.leadId === id ? task : tab;
  const folder = lastSegment(dir);
  // A task's folder is named after its branch.
  const whereabouts = joinFacts(host, dir !== task?.dir && folder !== title && folder !== branch && folder, branch);
  const conflict = conflicts.map(describeConflict).join('. ');
  return (
    <div className="session-heading">
      <h2 className="row" {...dragging({ sessionId: id })}>
        {isInSplit && <StateMark state={markOf(tab)} />}
        <b className="clip">{title}</b>
      </h2>
      {hasButtons && <ViewSwitch id={id} />}
      <span
        className="whereabouts grow clip dim"
        title={[branch, conflict, dir].filter(Boolean).join('\n')}
        {...dragging({ sessionId: id })}
      >
        {inPlainSight(whereabouts)}
        {whereabouts && conflict && ' · '}
        {conflict && <span className={firstConflict(conflicts)?.overlaps ? '' : 'caution'}>{conflict}</span>}
      </span>
      {hasButtons && <UpdateButton tab={tab} />}
      {hasButtons && <Buttons tab={tab} isInSplit={isInSplit} />}
      {isInSplit && (
        <IconButton label={`Take ${title} out of the split`} icon={X} onClick={() => act('sessions.unsplit', { id })} />
      )}
    </div>
  );
}
