import { create } from 'zustand';
import { request } from '../base/bridge';
import { showFailure } from '../base/failures';
import { closeDialog, Dialog, inform, showDialog } from '../ui/Dialog';
import { StayingButtons } from '../ui/StayingButtons';

/** Rises when the workspace's files may have changed. */
export const useWorkspaceFiles = create<{ edition: number }>()(() => ({ edition: 0 }));

function lookAtWorkspaceFiles(): void {
  useWorkspaceFiles.setState(({ edition }) => ({ edition: edition + 1 }));
}

window.addEventListener('focus', lookAtWorkspaceFiles);

export function saveWorkspace(dir: string): void {
  request('workspaces.save', { dir })
    .then((path) => inform('Saved', `${path} now lists these sessions.`), showFailure)
    .finally(lookAtWorkspaceFiles);
}

export function previewImport(dir: string): void {
  const write = async (): Promise<void> => {
    await request('workspaces.import', { dir, isWritten: true });
    closeDialog();
    lookAtWorkspaceFiles();
  };
  request('workspaces.import', { dir, isWritten: false }).then(({ source, files, dropped }) => {
    showDialog(
      <Dialog title="Import from tmux-ide" className="wide">
        <p className="dim">{source} stays as it is.</p>
        {files.map(({ path, text }) => (
          <pre key={path} className="listing">
            <span className="dim">
              # {path}
              {'\n'}
            </span>
            {text}
          </pre>
        ))}
        {dropped.length > 0 && (
          <p className="dim selectable">Not carried over: {dropped.map(({ key }) => key).join(', ')}</p>
        )}
        <StayingButtons label="Import" run={write} />
      </Dialog>,
    );
  }, showFailure);
}
