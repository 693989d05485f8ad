import { type ReactElement, useState } from 'react';
import { inFront, useApp } from '../base/app-store';
import { request } from '../base/bridge';
import { showFailure } from '../base/failures';
import { Button } from '../ui/Button';
import { formatCount } from '../ui/format';
import { useAttempt } from '../ui/use-attempt';

const STALE = {
  login: 'started before you last logged in, so macOS may keep the network and the keychain from',
  replaced: 'started before Recto was updated, so macOS may keep your protected folders from',
};

/** Offers to replace a PTY host that this version cannot use, or that has lost rights. Until the user agrees, it carries on. */
export function PtyHostUpdate(): ReactElement | null {
  const update = useApp((state) => state.ptyHostUpdate);
  const { attempt, isBusy } = useAttempt();
  const [isPutOff, setPutOff] = useState(false);
  if (!update || (update.stale && isPutOff)) return null;
  const [be, them] = update.sessions === 1 ? ['is', 'it'] : ['are', 'them'];
  const restart = (): void => attempt(() => request('app.restartPtyHost', inFront()).catch(showFailure));
  return (
    <div className="top-note row" role="alert">
      <span className="grow">
        {formatCount(update.sessions, 'session')}{' '}
        {update.stale
          ? `${STALE[update.stale]} ${them}.`
          : `from another version of Recto ${be} still running, and cannot be shown until restarted.`}
        {update.busy.length > 0 && <span className="caution"> Busy now: {update.busy.join(', ')}.</span>}
      </span>
      {update.stale && <Button label="Not now" onClick={() => setPutOff(true)} />}
      <Button
        kind="primary"
        label={update.stale ? 'Restart sessions' : 'Restart sessions to update'}
        disabled={isBusy}
        onClick={restart}
      />
    </div>
  );
}
