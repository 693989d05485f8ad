import { randomUUID } from 'node:crypto';
import { homedir } from 'node:os';
import { cleanTitle } from '@shared/titles';
import type { Agent } from '../../agents/agent';
import type { NewPage } from '../../core/pages/conversation-pages';
import type { Session } from '../../core/sessions/session';
import { summaryOf } from '../../core/sessions/session-view';
import { typeForUser } from '../../core/sessions/typing';
import { storeImage, storeText } from '../../core/sessions/uploads';
import { changesIn } from '../../git/changes';
import { addWorktree, removeWorktree } from '../../git/worktrees';
import { resolveFolder } from '../../system/files/files';
import { splitWords } from '../../system/processes/shell-words';
import type { Recto } from '../recto';
import type { AppWindow } from '../window';
import type { HandlersOf } from './handlers';

const SENT_MESSAGES_KEPT = 100;
/** How long an agent may take to begin on a message. */
const TURN_START_MS = 5000;

const CHANGES_TITLE = 'Changes';

async function openInWorktree(
  recto: Recto,
  agent: Agent,
  folder: string,
  args: string[],
  branch: string,
): Promise<Session> {
  const [git, origin] = [await recto.git(), await resolveFolder(folder)];
  const { top, dir } = await addWorktree(git, origin, branch);
  return recto
    .openSession(agent, dir, args, { workspace: recto.workspaces.containing(origin) })
    .catch(async (error: unknown) => {
      await removeWorktree(git, origin, { dir: top, risks: { uncommitted: [], ignored: [], unmerged: 0 } }).catch(
        () => {},
      );
      throw error;
    });
}

export function sessionHandlers(recto: Recto, window: AppWindow): HandlersOf<'sessions' | 'composer' | 'inbox'> {
  const { sessions } = recto;
  return {
    async 'sessions.create'({ agent: name, dir: given, args, argumentLine, worktree }) {
      const agent = recto.agents.get(name ?? (await recto.agentChoices.pick(recto.settings.defaultAgent)));
      const dir = given ?? sessions.stored.activeWorkspace ?? homedir();
      const words = [...splitWords(argumentLine), ...args];
      const { id } = await (worktree === undefined
        ? recto.openSession(agent, dir, words)
        : openInWorktree(recto, agent, dir, words, worktree));
      window.ensureOpen();
      if (recto.agentChoices.all?.some((choice) => choice.id === agent.id))
        void recto.changeSettings({ defaultAgent: agent.id });

      return { id };
    },
    async 'sessions.list'() {
      await recto.ports.look();
      return sessions.all.map(summaryOf);
    },

    async 'sessions.review'({ id }) {
      const session = sessions.get(id);
      const diff = await changesIn(await recto.git(), session.record.dir);
      if (!diff) throw new Error(`There are no changes in ${session.record.dir}.`);
      const conversation = session.folder;
      const pages = await recto.pages.open(conversation);
      const replace = pages.list().findLast(({ title, format }) => title === CHANGES_TITLE && format === 'diff')?.name;
      const page = {
        bytes: Buffer.from(diff),
        format: 'diff',
        title: CHANGES_TITLE,
        replace,
        warnings: [],
        requestId: randomUUID(),
      } satisfies NewPage;
      return { conversation, name: await pages.publish(page) };
    },

    'sessions.screen': async ({ id, scrollback }) => (await sessions.get(id).screen(scrollback)).lines,
    async 'sessions.send'({ id, text }) {
      const session = sessions.get(id);
      const { turns } = session.observation;
      await typeForUser(session, { text, pressEnter: true });
      // So that a "recto wait --state idle" that follows waits for this turn. A slash command starts none.
      if (turns === undefined || !session.agent.hasConversations || /^\s*[/!]/.test(text)) return;
      await sessions.until(
        () => !['idle', 'error'].includes(session.state) || session.observation.turns !== turns,
        TURN_START_MS,
      );
    },
    'sessions.wait': ({ id, states, timeoutMs }) => sessions.waitForState(sessions.get(id), states, timeoutMs),
    'sessions.close': ({ id }) => sessions.close(sessions.get(id)),
    async 'sessions.pages'({ id }) {
      const session = sessions.get(id);
      await recto.sessionPages.drain(session);
      return (await recto.pages.open(session.folder)).list();
    },
    'sessions.activate': ({ id }) => sessions.activate(sessions.get(id)),
    'sessions.restart': ({ id, fresh }) => sessions.start(sessions.get(id), fresh),
    'sessions.rename'({ id, title }) {
      sessions.get(id).record.title = cleanTitle(title) || undefined;
      sessions.changed();
    },
    'sessions.move': ({ id, beforeId }) =>
      sessions.move(sessions.get(id), beforeId ? sessions.get(beforeId) : undefined),
    'sessions.reopen': () => sessions.reopen(),
    'sessions.continueAfterLimit': ({ id, isWanted }) => recto.afterLimit.set(sessions.get(id), isWanted),
    'inbox.dismiss': ({ key }) => recto.attention.dismiss(key),

    'composer.load'({ id }) {
      const { draft, sentMessages } = sessions.get(id).record;
      return { draft, history: sentMessages };
    },
    'composer.save'({ id, draft }) {
      sessions.get(id).record.draft = draft;
      sessions.saveSoon();
    },
    'composer.storeImage': ({ name, bytes }) => storeImage(recto.home, name, bytes),
    'composer.storeText': ({ text }) => storeText(recto.home, text),
    'composer.paste': ({ id, draft }) => typeForUser(sessions.get(id), { ...draft, pressEnter: false }),
    async 'composer.send'({ id, draft: { text, images } }) {
      const session = sessions.get(id);
      await typeForUser(session, { text, images, pressEnter: true });
      const { record } = session;
      if (text.trim())
        record.sentMessages = [...record.sentMessages.filter((each) => each !== text), text].slice(-SENT_MESSAGES_KEPT);
      sessions.saveSoon();
    },
  };
}
