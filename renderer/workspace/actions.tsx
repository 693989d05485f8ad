import type { SavedWorkspace } from '@shared/workspace';
import { create } from 'zustand';
import { request } from '../base/bridge';
import { showFailure } from '../base/failures';
import { Button } from '../ui/Button';
import { closeDialog, Dialog, showDialog } from '../ui/Dialog';
import { StayingButtons } from '../ui/StayingButtons';

/** Rises when the workspace's files may have changed. */
export const useWorkspaceFiles = create<{ edition: number }>()(() => ({ edition: 0 }));

function lookAtWorkspaceFiles(): void {
  useWorkspaceFiles.setState(({ edition }) => ({ edition: edition + 1 }));
}

window.addEventListener('focus', lookAtWorkspaceFiles);

function showSaved(dir: string, { path, unopened }: SavedWorkspace): void {
  showDialog(
    <Dialog title="Saved" key={unopened.length}>
      <p className="dim selectable">{path} now lists these sessions.</p>
      {unopened.length > 0 && (
        <p className="dim selectable">It still lists those that have no tab: {unopened.join(', ')}.</p>
      )}
      <footer className="main-first">
        <Button kind="primary" label="Close" onClick={closeDialog} />
        {unopened.length > 0 && <Button label="Remove those from the file" onClick={() => saveWorkspace(dir, true)} />}
      </footer>
    </Dialog>,
  );
}

export function saveWorkspace(dir: string, removesUnopened = false): void {
  request('workspaces.save', { dir, removesUnopened })
    .then((saved) => showSaved(dir, saved), showFailure)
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
