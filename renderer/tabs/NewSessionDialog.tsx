import { messageOf } from '@shared/errors';
import { LIMITS } from '@shared/limits';
import { Folder } from 'lucide-react';
import { type ReactElement, useEffect, useRef, useState } from 'react';
import { useApp } from '../base/app-store';
import { request } from '../base/bridge';
import { Button } from '../ui/Button';
import { closeDialog, Dialog } from '../ui/Dialog';
import { lastSegment } from '../ui/format';
import { Picker, type PickerItem } from '../ui/Picker';
import { isPath, typedFolder } from '../ui/typed-folder';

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
  const [agent, setAgent] = useState((installed.find(({ id }) => id === settings.defaultAgent) ?? installed[0])?.id);
  const [argumentLine, setArgumentLine] = useState('');
  const [{ folders, isCut }, setListing] = useState({ folders: [] as string[], isCut: false });
  const [problem, setProblem] = useState<string>();
  const fail = (error: unknown): void => setProblem(messageOf(error));
  useEffect(() => {
    request('workspaces.folders', { dir: workspace }).then(setListing, (error: Error) => setProblem(error.message));
  }, [workspace]);

  const isStarting = useRef(false);
  const start = (path: string): void => {
    // The dialog stays until the session has started, and a second Enter would start another.
    if (isStarting.current) return;
    isStarting.current = true;
    request('sessions.create', { agent, dir: typedFolder(path, workspace, homeFolder), argumentLine })
      .then(closeDialog, fail)
      .finally(() => {
        isStarting.current = false;
      });
  };
  const items = [
    { ...folderItem('', lastSegment(workspace)), hint: 'workspace' },
    ...folders.map((path) => folderItem(path)),
  ];
  return (
    <Dialog title="New session" isBare>
      <Picker label="Folder to start in" items={items} withTyped={withTyped} onPick={start}>
        {(pick) => (
          <>
            {isCut && (
              <p className="picker-note dim">
                The list stops at {LIMITS.pickerEntries} folders. Type the path of any other.
              </p>
            )}
            {problem && (
              <p className="picker-note warn" role="alert">
                {problem}
              </p>
            )}
            <form
              className="picker-options row"
              onSubmit={(event) => {
                event.preventDefault();
                pick();
              }}
            >
              <select
                className="field"
                aria-label="Agent"
                value={agent}
                onChange={({ target }) => setAgent(target.value)}
              >
                {[...installed, { id: 'command', name: 'Command' }].map(({ id, name }) => (
                  <option key={id} value={id}>
                    {name}
                  </option>
                ))}
              </select>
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
