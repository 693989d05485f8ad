import { EventEmitter } from 'node:events';
import type { Look } from '@shared/viewers';
import type { Session } from './session';
import type { Sessions } from './sessions';

/** Who is looking at what. That is all that the core knows of any viewer's view. */
export class Viewers extends EventEmitter<{ change: []; arrived: [Session] }> {
  private readonly looks = new Map<string, Look>();

  constructor(private readonly sessions: Pick<Sessions, 'find' | 'shownWith'>) {
    super();
  }

  /** The sessions that some viewer has in front. */
  get fronts(): Session[] {
    return [...this.looks.values()].flatMap(({ id }) => this.sessions.find(id) ?? []);
  }

  /** The sessions in front that a user can see now. */
  get watched(): Session[] {
    return [...this.looks.values()].flatMap(({ id, isWatching }) => (isWatching && this.sessions.find(id)) || []);
  }

  /** A look with no `id` takes the viewer away. */
  look(look: Look): void {
    const [before, session] = [this.looks.get(look.viewer), this.sessions.find(look.id)];
    if (look.id) this.looks.set(look.viewer, look);
    else this.looks.delete(look.viewer);
    this.emit('change');
    if (!session) return;
    // A session that the user has just ended stays so while they move about its split.
    const wasOnShow = this.sessions.shownWith(session).some(({ id }) => id === before?.id);
    if (!wasOnShow || (before?.id === look.id && before?.visits !== look.visits)) this.emit('arrived', session);
  }
}
