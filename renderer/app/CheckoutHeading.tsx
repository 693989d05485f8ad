import type { Tab } from '@shared/app-state';
import { Ellipsis, PanelRight } from 'lucide-react';
import type { ReactElement } from 'react';
import { taskAt, useApp } from '../base/app-store';
import { changeShown, useShownIn } from '../base/checkout-view';
import { commandItem, keysOf, runCommand } from '../base/commands';
import { useLandings } from '../base/landings';
import { CheckButton, outcomesAt, PullRequestWords } from '../base/outcomes';
import { useIsFolded } from '../base/sidebar-view';
import { ViewSwitch } from '../base/ViewSwitch';
import { Button } from '../ui/Button';
import { IconButton } from '../ui/IconButton';
import { Menu, MenuItem } from '../ui/Menu';

/** Above Changes, Files and Timeline. */
export function CheckoutHeading({ tab }: { tab: Tab }): ReactElement {
  const { id, checkout } = tab;
  const task = useApp((state) => taskAt(state, tab.task));
  const pullRequest = useApp((state) => outcomesAt(state, checkout).pullRequest);
  const taking = useLandings((all) => all[checkout]?.taking);
  const { beside } = useShownIn(id);
  const isFolded = useIsFolded();
  const keep = (what: typeof beside, words: string): ReactElement => (
    <MenuItem
      disabled={beside === what}
      hint={what === (beside ? undefined : 'terminal') ? keysOf('fold-pane') : undefined}
      onSelect={() => changeShown(id, { beside: what })}
    >
      {words}
    </MenuItem>
  );
  return (
    <header className="session-heading checkout-heading">
      <h2 className="clip">
        <b>{(task?.leadId === id ? task : tab).title}</b>
      </h2>
      {!isFolded && <ViewSwitch id={id} />}
      <span className="grow" />
      {pullRequest && (
        <span className="clip may-go">
          <PullRequestWords pullRequest={pullRequest} />
        </span>
      )}
      {tab.branch !== null && <CheckButton dir={checkout} />}
      {tab.branch !== null && (
        <Button label={taking ? `${taking} running…` : 'Land…'} onClick={() => runCommand('land')} />
      )}
      <Menu trigger={<IconButton label="Keep beside this" icon={PanelRight} />} align="end">
        {keep('terminal', 'The terminal beside this')}
        {keep('pages', 'The plan and pages beside this')}
        {keep(undefined, 'Nothing beside this')}
      </Menu>
      <Menu trigger={<IconButton label="More for this checkout" icon={Ellipsis} />} align="end">
        <MenuItem {...commandItem('second-opinion')} />
        <MenuItem {...commandItem('continue-with')} />
        <MenuItem {...commandItem('undo-history')} />
        {tab.task && <MenuItem {...commandItem('archive-task')} />}
      </Menu>
    </header>
  );
}
