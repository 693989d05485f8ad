import { dirname, join } from 'node:path';
import type { desktopRequests } from '@shared/desktop-requests';
import type { ExportFormat } from '@shared/history';
import { isLoopback } from '@shared/preview';
import { slugOf } from '@shared/titles';
import { app, clipboard, shell } from 'electron';
import { endingOf, isImage } from '../formats/formats';
import { decodePage } from '../formats/page-text';
import type { Fleet } from '../remote/fleet';
import { standaloneDocumentOf } from '../serving/page-document';
import type { PageServer } from '../serving/page-server';
import { writeAtomically } from '../system/files/atomic-file';
import type { Home } from '../system/home/home';
import type { Handlers } from '../system/link/calls';
import type { AppWindow } from './window';

const FILE_TYPES: Record<ExportFormat, { name: string; ending: string }> = {
  markdown: { name: 'Markdown', ending: 'md' },
  html: { name: 'Web page', ending: 'html' },
  archive: { name: 'Recto archive', ending: 'tar.gz' },
};

function inDownloads(name: string): string {
  return join(app.getPath('downloads'), name);
}

/** Each joins a dialog, the clipboard, the browser or the page protocol to a request of the core's. */
export function desktopHandlers(
  home: Home,
  { requests: core, hostOf }: Fleet,
  window: AppWindow,
  protocol: PageServer,
): Handlers<typeof desktopRequests> {
  return {
    'app.listening': () => window.outbox.release(),
    'app.lastFront': () => window.view.front,
    'app.look': ({ isCovered, visits, ...front }) => window.view.note({ isCovered, visits }, front),
    'app.flushStorage': () => window.ensureOpen().webContents.session.flushStorageData(),
    'app.isSandboxed': () => !app.commandLine.hasSwitch('no-sandbox'),
    'clipboard.paste': () => window.ensureOpen().webContents.paste(),
    'clipboard.write': ({ text }) => clipboard.writeText(text),
    'runs.showLog': async (run) => shell.showItemInFolder(await core['runs.logPath'](run)),
    'pages.spareUrl': () => protocol.spareUrl,

    async 'app.openLink'({ id = '', url }) {
      const host = hostOf(id);
      const address = url.replace(/^(https?:\/\/)0\.0\.0\.0\b/, '$1localhost');
      await shell.openExternal(host && isLoopback(address) ? await host.forwards.addressFor(id, address) : url);
    },

    async 'workspaces.pick'() {
      const [latest] = window.settings.recentFolders;
      const dir = await window.askToOpen({
        title: 'Open a workspace',
        // From Electron 43 on, it would open in Downloads every time.
        defaultPath: latest ? dirname(latest) : app.getPath('home'),
        properties: ['openDirectory', 'createDirectory'],
      });
      if (dir) await core['workspaces.open']({ dir, viewer: window.view.name });
      return dir;
    },

    async 'pages.open'({ withScripts, ...revision }) {
      const { rendered, ...stored } = await core['pages.render'](revision);
      const served =
        withScripts && !stored.isFirstScreen ? rendered : { ...rendered, hasScripts: false, hasDiagram: false };
      return { ...protocol.serve(served), hasScripts: served.hasScripts, ...stored };
    },

    async 'pages.copy'(revision) {
      const { bytes, format, path } = await core['pages.read'](revision);
      await clipboard.writeText(isImage(format) ? path : decodePage(bytes, format));
    },

    async 'pages.saveAs'(revision) {
      const { bytes, format } = await core['pages.read'](revision);
      const isPicture = isImage(format) || format === 'svg';
      const path = await window.askToSave({
        defaultPath: inDownloads(revision.page.name + endingOf(isPicture ? format : 'html')),
      });
      if (!path) return;
      const content = isPicture ? bytes : await standaloneDocumentOf((await core['pages.render'](revision)).rendered);
      await writeAtomically(path, content, { mode: 0o666 });
    },

    async 'history.export'({ conversation, title, format }) {
      const { name, ending } = FILE_TYPES[format];
      const path = await window.askToSave({
        defaultPath: inDownloads(`${slugOf(title) || conversation.id}.${ending}`),
        filters: [{ name, extensions: ending.split('.').slice(-1) }],
      });
      if (path) await core['history.exportTo']({ conversation, path, format });
      return path;
    },

    async 'history.restore'() {
      const path = await window.askToOpen({
        title: 'Restore an archive',
        defaultPath: home.path('archives'),
        properties: ['openFile'],
      });
      return path === undefined ? undefined : core['history.restoreFrom']({ path });
    },
  };
}
