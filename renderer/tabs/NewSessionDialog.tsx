import { LIMITS } from '@shared/limits';
import { Folder } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import { AccountSelect } from '../base/account-controls';
import { useApp } from '../base/app-store';
import { request } from '../base/bridge';
import { Button } from '../ui/Button';
import { closeDialog, Dialog } from '../ui/Dialog';
import { lastSegment } from '../ui/format';
import type { PickerItem } from '../ui/Picker';
import { Picker } from '../ui/Picker';
import { Problem } from '../ui/Problem';
import { Select } from '../ui/Select';
import { isPath, typedFolder } from '../ui/typed-folder';
import { useAttempt } from '../ui/use-attempt';
import { useLoaded } from '../ui/use-loaded';

function folderItem(path: string, label: string = path): PickerItem {
  return { id: path, label, before: <Folder size={13} className="dim" aria-hidden /> };
}

/** A path comes before the listed folders that happen to have its letters, and any other text after them. */
function withTyped(found: PickerItem[], typed: string): PickerItem[] {
  if (found.some(({ label }) => label === typed)) return found;
  return isPath(typed) ? [folderItem(typed), ...found] : [...found, folderItem(typed)];
}

export function NewSessionDialog(): ReactElement {
  const { activeWorkspace: workspace = '', agents = [], settings, homeFolder } = useApp();
  const installed = agents.filter((choice) => choice.installed);
  const agentOptions = installed.map(({ id, name }): [string, string] => [id, name]);
  const [agent, setAgent] = useState((installed.find(({ id }) => id === settings.defaultAgent) ?? installed[0])?.id);
  const [account, setAccount] = useState<string>();
  const [argumentLine, setArgumentLine] = useState('');
  const { value: listing, failure } = useLoaded(() => request('workspaces.folders', { dir: workspace }), [workspace]);
  const { attempt, isBusy, problem } = useAttempt();

  const start = (path: string): void => {
    // The dialog stays until the session has started, and a second Enter would start another.
    if (isBusy) return;
    const dir = typedFolder(path, workspace, homeFolder);
    attempt(() => request('sessions.create', { agent, account, dir, argumentLine }).then(closeDialog));
  };
  const items = [
    { ...folderItem('', lastSegment(workspace)), hint: 'workspace' },
    ...(listing?.folders ?? []).map((path) => folderItem(path)),
  ];
  return (
    <Dialog title="New session" isBare>
      <Picker label="Folder to start in" items={items} withTyped={withTyped} onPick={start}>
        {(pick) => (
          <>
            {listing?.isCut && (
              <p className="picker-note dim">
                The list stops at {LIMITS.pickerEntries} folders. Type the path of any other.
              </p>
            )}
            <Problem className="picker-note" text={problem ?? failure} />
            <form
              className="picker-options row"
              onSubmit={(event) => {
                event.preventDefault();
                pick();
              }}
            >
              <Select
                label="Agent"
                value={agent ?? 'command'}
                options={[...agentOptions, ['command', 'Command']]}
                onChange={(picked) => {
                  setAgent(picked);
                  setAccount(undefined);
                }}
              />
              <AccountSelect dir={workspace} agent={agent} picked={account} onChange={setAccount} />
              <input
                className="field grow"
                aria-label="Arguments"
                placeholder={agent === 'command' ? 'Program and arguments' : 'Extra arguments'}
                value={argumentLine}
                onChange={({ target }) => setArgumentLine(target.value)}
              />
              <Button kind="primary" label="Start" type="submit" />
            </form>
          </>
        )}
      </Picker>
    </Dialog>
  );
}
