import { join } from 'node:path';
import type { PageRef } from '@shared/page';
import { app, clipboard, dialog, shell } from 'electron';
import { endingOf, isImage } from '../../formats/formats';
import { decodePage } from '../../formats/page-text';
import { writeAtomically } from '../../system/files/atomic-file';
import { standaloneDocumentOf } from '../page-document';
import type { Recto } from '../recto';
import type { AppWindow } from '../window';
import type { AllHandlers } from './handlers';

/** The requests that take a page out of the app. */
export function pageFileHandlers(
  recto: Recto,
  window: AppWindow,
): Pick<AllHandlers, 'pages.copy' | 'pages.saveAs' | 'pages.remove'> {
  const read = async ({ conversation, name }: PageRef, revision: number) =>
    (await recto.pages.open(conversation)).read(name, revision);
  return {
    async 'pages.copy'({ page, revision }) {
      const { bytes, format, path } = await read(page, revision);
      await clipboard.writeText(isImage(format) ? path : decodePage(bytes, format));
    },
    async 'pages.saveAs'({ page, revision }) {
      const { bytes, format } = await read(page, revision);
      const ending = isImage(format) || format === 'svg' ? endingOf(format) : '.html';
      const defaultPath = join(app.getPath('downloads'), page.name + ending);
      const { canceled, filePath } = await dialog.showSaveDialog(window.ensureOpen(), { defaultPath });
      if (canceled) return;
      const content =
        ending === '.html' ? await standaloneDocumentOf(await recto.renderer.render(bytes, format)) : bytes;
      await writeAtomically(filePath, content, { mode: 0o666 });
    },
    'pages.remove': async ({ page }) =>
      (await recto.pages.open(page.conversation)).remove(page.name, (path) => shell.trashItem(path)),
  };
}
