import type { Tab } from '@shared/app-state';
import { describeConflict } from '@shared/task';
import { Ellipsis, X } from 'lucide-react';
import type { ReactElement } from 'react';
import { commandItem, keysOf, runCommand } from '../base/commands';
import { dragging } from '../base/dragging';
import { act } from '../base/failures';
import { joinFacts, lastSegment } from '../ui/format';
import { IconButton } from '../ui/IconButton';
import { Menu, MenuItem, MenuSeparator } from '../ui/Menu';
import { inPlainSight } from '../ui/plain-sight';
import { markOf, StateMark } from '../ui/StateMark';

function Buttons({ tab, isInSplit }: { tab: Tab; isInSplit: boolean }): ReactElement {
  return (
    <>
      <button type="button" className="chip" title={keysOf('review')} onClick={() => runCommand('review')}>
        Changes
      </button>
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
        <MenuItem {...commandItem('land')} />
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
  const { id, title, dir, host, branch, conflicts } = tab;
  const folder = lastSegment(dir);
  const whereabouts = joinFacts(host, folder !== title && folder !== branch && folder, branch);
  const conflict = conflicts.map(describeConflict).join('. ');
  return (
    <div className="session-heading">
      <h2 className="row grow" {...dragging({ sessionId: id })}>
        {isInSplit && <StateMark state={markOf(tab)} />}
        <b className="clip">{title}</b>
        <span className="grow clip dim" title={conflict || dir}>
          {inPlainSight(whereabouts)} {conflict && <span className="bad">{conflict}</span>}
        </span>
      </h2>
      {hasButtons && <Buttons tab={tab} isInSplit={isInSplit} />}
      {isInSplit && (
        <IconButton label={`Take ${title} out of the split`} icon={X} onClick={() => act('sessions.unsplit', { id })} />
      )}
    </div>
  );
}
