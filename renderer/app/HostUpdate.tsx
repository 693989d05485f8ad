import { type ReactElement, useState } from 'react';
import { useApp } from '../base/app-store';
import { request } from '../base/bridge';
import { showFailure } from '../base/failures';
import { formatCount } from '../ui/format';

/** Offers to replace a PTY host that this version cannot use. Until the user agrees, it carries on. */
export function HostUpdate(): ReactElement | null {
  const update = useApp((state) => state.hostUpdate);
  const [isRestarting, setRestarting] = useState(false);
  if (!update) return null;
  const restart = (): void => {
    setRestarting(true);
    request('app.restartHost', undefined)
      .catch(showFailure)
      .finally(() => setRestarting(false));
  };
  return (
    <div className="top-note row" role="alert">
      <span className="grow">
        {formatCount(update.sessions, 'session')} from another version of Recto {update.sessions === 1 ? 'is' : 'are'}{' '}
        still running, and cannot be shown until restarted.
        {update.busy.length > 0 && <span className="warn"> Busy now: {update.busy.join(', ')}.</span>}
      </span>
      <button type="button" className="button primary" disabled={isRestarting} onClick={restart}>
        Restart sessions to update
      </button>
    </div>
  );
}
