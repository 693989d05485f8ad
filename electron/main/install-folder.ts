import { accessSync, constants } from 'node:fs';
import { app, dialog } from 'electron';

function isReadOnly(path: string): boolean {
  try {
    accessSync(path, constants.W_OK);
    return false;
  } catch {
    return true;
  }
}

/** macOS runs a download from a random path until Finder has moved it, and a disk image gets ejected. */
export function isInPassingFolder(executable: string, platform: NodeJS.Platform = process.platform): boolean {
  if (platform !== 'darwin') return false;
  return executable.includes('/AppTranslocation/') || (executable.startsWith('/Volumes/') && isReadOnly(executable));
}

/** Gives whether the app has moved, in which case it is starting again from there. */
export async function offerMoveToApplications(): Promise<boolean> {
  await app.whenReady();
  const { response } = await dialog.showMessageBox({
    message: 'Move Recto to the Applications folder?',
    detail: 'It is running from a place that will go away. Sessions would then lose their hooks and webpane.',
    buttons: ['Move to Applications', 'Not now'],
    cancelId: 1,
  });
  return response === 0 && app.moveToApplicationsFolder();
}
