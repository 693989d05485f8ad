import { messageOf } from '@shared/errors';
import type { ConversationSummary, ExportFormat } from '@shared/history';
import { formatBytes } from '@shared/limits';
import { type ConversationRef, conversationKey } from '@shared/page';
import { placeOn, splitPlace } from '@shared/places';
import { quoteWord } from '@shared/quote';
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
        ({ archive, keptElsewhere }) =>
          inform(
            'Deleted',
            summary.host
              ? `To bring it back, run this in a shell on ${summary.host}: recto history restore ${quoteWord(archive)}`
              : `“Restore an archive” brings it back from ${archive}`,
            keptElsewhere,
          ),
        (error: unknown) => inform('Not deleted', messageOf(error)),
      )
      .finally(listAgain);
  };
  confirmFirst(
    `Delete “${summary.title}”?`,
    'Its subagents, pages and answers go with it. A complete archive is written and checked first, and can be restored.',
    { label: 'Delete', run },
  );
}

export function restoreArchive(): void {
  request('history.restore', undefined).then((conversation) => {
    if (!conversation) return;
    useHistory.setState({ text: '', filter: { archived: false }, selectedKey: conversationKey(conversation) });
    listAgain();
  }, showFailure);
}
