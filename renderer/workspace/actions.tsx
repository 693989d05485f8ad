import type { Tab } from '@shared/app-state';
import { create } from 'zustand';
import { request } from '../app/bridge';
import { act, showFailure } from '../app/failures';
import { unfoldPane } from '../pane/pane-view';
import { selectPage } from '../pane/use-tab-pages';
import { activateTab } from '../tabs/tab-actions';
import { closeDialog, Dialog, inform, showDialog } from '../ui/Dialog';
import { Picker } from '../ui/Picker';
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

export function reviewChanges({ id }: Tab): void {
  request('sessions.review', { id }).then((page) => {
    selectPage(id, page);
    unfoldPane();
    activateTab(id);
  }, showFailure);
}

export function openPort(port: number): void {
  act('app.openLink', { url: `http://localhost:${port}/` });
}

export function choosePort({ ports }: Tab): void {
  const pick = (port: string): void => {
    closeDialog();
    openPort(Number(port));
  };
  if (ports.length === 0) showFailure('Nothing in this tab is listening on a port.');
  else
    showDialog(
      <Dialog title="Ports" isBare>
        <Picker
          label="Port to open"
          items={ports.map((port) => ({ id: String(port), label: `localhost:${port}` }))}
          onPick={pick}
        />
      </Dialog>,
    );
}
