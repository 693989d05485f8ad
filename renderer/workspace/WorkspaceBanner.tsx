import { X } from 'lucide-react';
import type { ReactElement } from 'react';
import { useState } from 'react';
import { useApp } from '../base/app-store';
import { request } from '../base/bridge';
import { runCommand } from '../base/commands';
import { act } from '../base/failures';
import { Button } from '../ui/Button';
import { formatCount } from '../ui/format';
import { IconButton } from '../ui/IconButton';
import { useLoaded } from '../ui/use-loaded';
import { previewImport, useWorkspaceFiles } from './actions';

/** Offers what a workspace's files make possible. Nothing in them runs unasked. */
export function WorkspaceBanner({ dir }: { dir: string }): ReactElement | null {
  const edition = useWorkspaceFiles((files) => files.edition);
  const tabCount = useApp((state) => state.tabs.length);
  const [isDismissed, setDismissed] = useState(false);
  const { value: offer } = useLoaded(
    async () => (isDismissed ? undefined : request('workspaces.offer', { dir })),
    [dir, edition, tabCount],
  );
  if (!offer || isDismissed) return null;

  const start = (): void => {
    setDismissed(true);
    act('workspaces.up', { dir });
  };
  return (
    <section className="top-note row" aria-label="Workspace file">
      {offer.kind === 'problem' && <span className="grow warn selectable">{offer.text}</span>}
      {offer.kind === 'gone' && (
        <>
          <span className="grow warn selectable">The folder {dir} has been moved or deleted.</span>
          <Button label="Close this workspace" onClick={() => runCommand('close-workspace')} />
        </>
      )}
      {offer.kind === 'start' && (
        <>
          <span className="grow">This workspace has {formatCount(offer.count, 'session')} to start.</span>
          <Button label="Start them" onClick={start} />
        </>
      )}
      {offer.kind === 'import' && (
        <>
          <span className="grow">This folder has a tmux-ide workspace.</span>
          <Button label="Import…" onClick={() => previewImport(dir)} />
        </>
      )}
      <IconButton label="Not now" icon={X} onClick={() => setDismissed(true)} />
    </section>
  );
}
