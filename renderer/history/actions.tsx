import { messageOf } from '@shared/errors';
import type { ConversationSummary, ExportFormat } from '@shared/history';
import { formatBytes } from '@shared/limits';
import { type ConversationRef, conversationKey } from '@shared/page';
import { placeOn, splitPlace } from '@shared/places';
import { isLive } from '@shared/session';
import type { ReactElement } from 'react';
import { useApp } from '../base/app-store';
import { request } from '../base/bridge';
import { act, showFailure } from '../base/failures';
import { useHistoryActivity } from '../base/history-activity';
import { showView } from '../base/view';
import { Button } from '../ui/Button';
import { closeDialog, confirmFirst, Dialog, inform, showDialog } from '../ui/Dialog';
import { lastSegment } from '../ui/format';
import { listAgain, useHistory } from './history-store';

function Writing({ title }: { title: string }): ReactElement {
  const bytes = useHistoryActivity((activity) => activity.writtenBytes);
  return (
    <Dialog title={title} onDismiss={() => {}}>
      <p className="dim" role="status">
        {bytes ? `${formatBytes(bytes)} written` : 'Getting ready…'}
      </p>
      <footer>
        <Button label="Cancel" onClick={() => act('history.cancel', undefined)} />
      </footer>
    </Dialog>
  );
}

function Deleted({ summary, keptElsewhere }: { summary: ConversationSummary; keptElsewhere: string }): ReactElement {
  return (
    <Dialog title={`Deleted “${summary.title}”`}>
      <p className="dim">You can also bring it back later, from “Deleted…” below the list.</p>
      <details className="dim selectable">
        <summary>What the agent still keeps</summary>
        {keptElsewhere}
      </details>
      <footer>
        <Button label="Undo" onClick={() => undelete(refOf(summary))} />
        <Button kind="primary" label="Close" onClick={closeDialog} />
      </footer>
    </Dialog>
  );
}

function refOf({ agent, id, host }: ConversationSummary): ConversationRef {
  return { agent, id, host };
}

export function openConversation(summary: ConversationSummary, isFork: boolean): void {
  const conversation = refOf(summary);
  const openIn = async (dir: string): Promise<void> => {
    // Codex resumes nothing that is archived.
    if (summary.archived) await request('history.setArchived', { conversation, isArchived: false });
    await request('history.open', { conversation, dir, isFork });
    showView('tabs');
  };
  const { activeWorkspace, homeFolder } = useApp.getState();
  const isOnItsMachine = activeWorkspace !== undefined && splitPlace(activeWorkspace).host === summary.host;
  const other = isOnItsMachine ? activeWorkspace : summary.host ? placeOn(summary.host, '~') : homeFolder;
  if (summary.dirExists) openIn(summary.dir).catch(showFailure);
  else {
    confirmFirst(
      'Its folder is gone',
      `${summary.dir || 'The folder'} was moved or deleted. The conversation can go on in ${other}, but the files that it worked on may not be there.`,
      {
        label: `${isFork ? 'Fork' : 'Resume'} in ${lastSegment(other)}`,
        run: () => void openIn(other).catch(showFailure),
      },
    );
  }
}

function undoableWithout(summary: ConversationSummary): ConversationSummary[] {
  return useHistory.getState().undoable.filter((each) => conversationKey(each) !== conversationKey(summary));
}

export function toggleArchived(summary: ConversationSummary): void {
  request('history.setArchived', { conversation: refOf(summary), isArchived: !summary.archived }).then(() => {
    useHistory.setState({ undoable: [...undoableWithout(summary), summary] });
    listAgain();
  }, showFailure);
}

export function undoArchiving(): void {
  const summary = useHistory.getState().undoable.at(-1);
  if (!summary) return;
  request('history.setArchived', { conversation: refOf(summary), isArchived: summary.archived })
    .then(() => useHistory.setState({ selectedKey: conversationKey(summary) }), showFailure)
    .finally(() => {
      useHistory.setState({ undoable: undoableWithout(summary) });
      listAgain();
    });
}

export function exportConversation(summary: ConversationSummary, format: ExportFormat): void {
  showDialog(<Writing title="Exporting" />);
  request('history.export', { conversation: refOf(summary), title: summary.title, format }).then(
    (path) => (path ? inform('Exported', path) : closeDialog()),
    (error: unknown) => inform('Not exported', messageOf(error)),
  );
}

export function deleteConversation(summary: ConversationSummary): void {
  const run = (): void => {
    showDialog(<Writing title="Archiving, then deleting" />);
    request('history.delete', refOf(summary))
      .then(
        ({ keptElsewhere }) => showDialog(<Deleted summary={summary} keptElsewhere={keptElsewhere} />),
        (error: unknown) => inform('Not deleted', messageOf(error)),
      )
      .finally(listAgain);
  };
  const tab = useApp
    .getState()
    .tabs.find(({ conversationId, state }) => conversationId === summary.id && isLive(state));
  if (tab) inform('Not deleted', `It is open in the tab “${tab.title}”. Close that first.`);
  else
    confirmFirst(
      `Delete “${summary.title}”?`,
      'Its subagents, pages and answers go with it. A complete archive is written and checked first, and can be restored.',
      { label: 'Delete', run },
    );
}

function showRestored(conversation: ConversationRef): void {
  closeDialog();
  useHistory.setState({ text: '', filter: { archived: false }, selectedKey: conversationKey(conversation) });
  listAgain();
}

function showNotRestored(error: unknown): void {
  inform('Not restored', messageOf(error));
}

export function undelete(conversation: ConversationRef): void {
  inform('Restoring…');
  request('history.undelete', conversation).then(() => showRestored(conversation), showNotRestored);
}

export function restoreArchive(): void {
  request('history.restore', undefined).then(
    (conversation) => conversation && showRestored(conversation),
    showNotRestored,
  );
}
