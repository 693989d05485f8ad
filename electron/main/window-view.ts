import { randomUUID } from 'node:crypto';
import { FOR_THE_WINDOW, Front, type Invitation, type Look } from '@shared/viewers';
import { z } from 'zod';
import type { Core } from '../core/core';
import { readJson } from '../system/files/files';
import { StoredFile } from '../system/files/stored-file';
import type { Home } from '../system/home/home';

/** Recto 0.2.0 kept the front tab with the sessions. */
const Released = z.object({ activeId: Front.shape.id, activeWorkspace: Front.shape.workspace });

export async function openViewFile(home: Home, warn: (message: string) => void): Promise<StoredFile<Front>> {
  const file = await StoredFile.open(home.path('view.json'), { version: 1, schema: Front }, warn);
  const released = file.value.workspace ? undefined : await readJson(home.path('sessions.json'), Released);
  if (released) file.value = { id: released.activeId, workspace: released.activeWorkspace };
  return file;
}

/** The window as a viewer. It remembers what the window has in front, and tells the cores. */
export class WindowView {
  /** Hosts hear this name, and another computer's window must not have the same. */
  readonly name = randomUUID();
  private state = { isFocused: false, isCovered: false, isAway: false, visits: 0 };

  constructor(
    private readonly core: Pick<Core, 'requests'>,
    private readonly file: StoredFile<Front>,
  ) {
    // Now, so that after a reboot the front tab resumes while the window loads.
    this.note({});
  }

  get front(): Front {
    return this.file.value;
  }

  isMeant({ viewer }: Invitation): boolean {
    return viewer === undefined || viewer === this.name || viewer === FOR_THE_WINDOW;
  }

  note(change: Partial<WindowView['state']>, front: Front = this.front): void {
    this.state = { ...this.state, ...change };
    this.file.value = front;
    const { isFocused, isCovered, isAway, visits } = this.state;
    const look: Look = { ...front, viewer: this.name, isWatching: isFocused && !isCovered && !isAway, visits };
    void this.core.requests['viewers.look'](look);
    void this.file.saveOrWarn();
  }
}
