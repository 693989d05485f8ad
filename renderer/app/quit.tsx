import { isLive } from '@shared/session';
import { type ReactElement, useState } from 'react';
import { useApp } from '../base/app-store';
import { act } from '../base/failures';
import { Dialog, DialogButtons, showDialog } from '../ui/Dialog';
import { formatCount } from '../ui/format';

function QuitDialog({ running }: { running: number }): ReactElement {
  const [remember, setRemember] = useState(true);
  const choose = (onQuit: 'keep' | 'stop') => (): void => {
    if (remember) act('settings.change', { onQuit });
    act('app.quit', { stopAgents: onQuit === 'stop' });
  };
  return (
    <Dialog title={`Quit with ${formatCount(running, 'session')} running?`}>
      <p className="dim">
        Kept sessions go on working and are here when you return. Stopped ones resume where they were.
      </p>
      <label className="row">
        <input type="checkbox" checked={remember} onChange={({ target }) => setRemember(target.checked)} />
        Do the same next time
      </label>
      <DialogButtons
        choices={[
          { label: 'Stop them', run: choose('stop') },
          { label: 'Keep running', run: choose('keep') },
        ]}
      />
    </Dialog>
  );
}

export function quit(): void {
  // A setting is saved when its field is left.
  if (document.activeElement instanceof HTMLInputElement) document.activeElement.blur();
  const { tabs, settings } = useApp.getState();
  const running = tabs.filter(({ state, host }) => isLive(state) && !host).length;
  if (running > 0 && settings.onQuit === 'ask') showDialog(<QuitDialog running={running} />);
  else act('app.quit', { stopAgents: running > 0 && settings.onQuit === 'stop' });
}
