import { join } from 'node:path';
import type { ExportFormat } from '@shared/history';
import { slugOf } from '@shared/titles';
import { app, dialog } from 'electron';
import { runHolding } from '../../core/runs/run-files';
import { summaryOf } from '../../core/sessions/session-view';
import { HistoryProcess } from '../history-process';
import type { Recto } from '../recto';
import type { AppWindow } from '../window';
import type { HandlersOf } from './handlers';

const FILE_TYPES: Record<ExportFormat, { name: string; ending: string }> = {
  markdown: { name: 'Markdown', ending: 'md' },
  html: { name: 'Web page', ending: 'html' },
  archive: { name: 'Recto archive', ending: 'tar.gz' },
};

export function historyHandlers(recto: Recto, window: AppWindow): HandlersOf<'history'> {
  const { call } = new HistoryProcess(recto, (activity) => window.send('history', activity));
  const sendTabs = (): void => void call('setTabs', recto.sessions.all.map(summaryOf)).catch(() => {});

  return {
    'history.list': (filter) => call('history.list', filter),
    'history.search': (input) => call('history.search', input),
    'history.transcript': (input) => call('history.transcript', input),
    'history.usage': () => call('history.usage', undefined),
    'history.setArchived': (input) => call('history.setArchived', input),
    'history.cancel': () => call('history.cancel', undefined),
    'history.changed': (conversation) => recto.pages.release(conversation),

    async 'history.open'({ conversation, dir, isFork }) {
      const agent = recto.agents.get(conversation.agent);
      if (!agent.history) throw new Error(`${agent.name} keeps no history.`);
      if (!isFork && (await runHolding(recto.home, conversation)))
        throw new Error('A run is working in this conversation. Stop it, or fork it.');
      await recto.openSession(agent, dir, agent.history.argumentsFor(conversation.id, isFork));
    },

    async 'history.export'({ conversation, title, format }) {
      const { name, ending } = FILE_TYPES[format];
      const { canceled, filePath: path } = await dialog.showSaveDialog(window.ensureOpen(), {
        defaultPath: join(app.getPath('downloads'), `${slugOf(title) || conversation.id}.${ending}`),
        filters: [{ name, extensions: ending.split('.').slice(-1) }],
      });
      if (canceled) return undefined;
      await call('export', { conversation, path, format });
      return path;
    },

    async 'history.delete'(conversation) {
      await recto.pages.settled();
      sendTabs();
      recto.sessions.on('change', sendTabs);
      const deletion = await call('delete', { conversation }).finally(() => recto.sessions.off('change', sendTabs));
      recto.pages.release(conversation);
      return deletion;
    },

    async 'history.restore'() {
      const [path] = await window.pick({
        title: 'Restore an archive',
        defaultPath: recto.home.path('archives'),
        properties: ['openFile'],
      });
      return path === undefined ? undefined : call('restore', { path });
    },
  };
}
