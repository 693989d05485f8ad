import { conversationKey } from '@shared/page';
import { splitPlace } from '@shared/places';
import type { ReactElement } from 'react';
import { useApp } from '../base/app-store';
import { request } from '../base/bridge';
import { Button } from '../ui/Button';
import { closeDialog, Dialog } from '../ui/Dialog';
import { formatTime, joinFacts, lastSegment } from '../ui/format';
import { Problem } from '../ui/Problem';
import { useLoaded } from '../ui/use-loaded';
import { restoreArchive, undelete } from './actions';

function DeletedOn({ host }: { host?: string }): ReactElement {
  const { value, failure } = useLoaded(() => request('history.deleted', { host }), [host]);
  if (failure) return <Problem text={failure} />;
  if (!value?.length) return <p className="dim">{value ? `None on ${host ?? 'this machine'}.` : 'Reading…'}</p>;
  return (
    <ul className="deleted-list scroller">
      {value.map(({ agent, id, title, dir, deletedAt }) => (
        <li key={conversationKey({ agent, id })} className="row">
          <div className="grow">
            <p className="clip">{title || 'Untitled'}</p>
            <p className="dim clip">
              {joinFacts(agent, host, lastSegment(dir), `deleted ${formatTime(Date.parse(deletedAt))}`)}
            </p>
          </div>
          <Button label="Restore" onClick={() => undelete({ agent, id, host })} />
        </li>
      ))}
    </ul>
  );
}

/** Lists what was deleted on this machine, and on the host of the workspace in front. */
export function DeletedDialog(): ReactElement {
  const host = useApp(({ activeWorkspace }) => splitPlace(activeWorkspace ?? '').host);
  return (
    <Dialog title="Deleted conversations">
      <DeletedOn />
      {host && <DeletedOn host={host} />}
      <footer>
        <Button label="Restore an archive…" onClick={restoreArchive} />
        <Button kind="primary" label="Close" onClick={closeDialog} />
      </footer>
    </Dialog>
  );
}
