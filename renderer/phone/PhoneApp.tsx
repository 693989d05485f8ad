import { type ReactElement, useEffect } from 'react';
import { useApp } from '../base/app-store';
import { useFailure } from '../base/failures';
import { UNREACHABLE } from '../base/reachable';
import { DialogOutlet } from '../ui/Dialog';
import { formatAgo } from '../ui/format';
import { faultBlock, Guard } from '../ui/Guard';
import { Notice } from '../ui/Notice';
import { onFirstUse } from '../ui/on-first-use';
import { useNow } from '../ui/use-now';
import { keepFieldInView } from './field-in-view';
import { InboxScreen } from './InboxScreen';
import { useConnection } from './link/connection';
import { type ListName, showList, useScreen } from './navigation';
import { DigitsScreen, PairScreen } from './PairScreen';
import '../base/prose.css';
import '../ui/view.css';
import './phone.css';

const PagesScreen = onFirstUse(async () => (await import('./pages/PagesScreen')).PagesScreen);
const SessionScreen = onFirstUse(async () => (await import('./session/SessionScreen')).SessionScreen);
const TasksScreen = onFirstUse(async () => (await import('./tasks/TasksScreen')).TasksScreen);
const NewTaskScreen = onFirstUse(async () => (await import('./new-task/NewTaskScreen')).NewTaskScreen);

const LISTS: Record<ListName, string> = { inbox: 'Inbox', tasks: 'Tasks', 'new-task': 'New task' };
const ADVICE = 'Check that it is awake and that Recto is running. The phone keeps trying.';

function ListBar({ shown }: { shown: ListName }): ReactElement {
  const count = useApp((state) => state.inbox.length);
  return (
    <nav className="list-bar" aria-label="Lists">
      {(Object.keys(LISTS) as ListName[]).map((name) => (
        <button key={name} type="button" aria-current={name === shown} onClick={() => showList(name)}>
          {LISTS[name]} {name === 'inbox' && count > 0 && <span className="count needs">{count}</span>}
        </button>
      ))}
    </nav>
  );
}

function Trouble(): ReactElement | null {
  const isUnreachable = useConnection(({ status }) => status.is === 'unreachable');
  const heardAt = useConnection((connection) => connection.heardAt);
  const now = useNow();
  if (!isUnreachable) return null;
  return (
    <p className="trouble" role="alert">
      <b>{UNREACHABLE}</b>{' '}
      <span className="trouble-advice">
        {ADVICE} {heardAt && `What you see was last updated ${formatAgo(new Date(heardAt).toISOString(), now)}. `}
        Your drafts are kept.
      </span>
    </p>
  );
}

function Screens(): ReactElement {
  const { list, session } = useScreen();
  const failure = useFailure(({ text }) => text);
  const count = useApp((state) => state.inbox.length);
  useEffect(() => {
    document.title = count > 0 ? `(${count}) Recto` : 'Recto';
  }, [count]);
  useEffect(keepFieldInView, []);
  return (
    <>
      <Trouble />
      <main className="column">
        <Guard name="This screen" shows={JSON.stringify([list, session])} fallback={faultBlock}>
          {session?.showsPages && <PagesScreen key={session.id} id={session.id} />}
          {session && !session.showsPages && <SessionScreen key={session.id} id={session.id} view={session.view} />}
          {!session && list === 'inbox' && <InboxScreen />}
          {!session && list === 'tasks' && <TasksScreen />}
          {!session && list === 'new-task' && <NewTaskScreen />}
        </Guard>
      </main>
      {!session && <ListBar shown={list} />}
      <div className="messages">
        {failure && <Notice isFailure text={failure} onDismiss={() => useFailure.setState({ text: undefined })} />}
      </div>
      <DialogOutlet />
    </>
  );
}

export function PhoneApp(): ReactElement {
  const status = useConnection((connection) => connection.status);
  const problem = useConnection((connection) => connection.problem);
  const hasHeard = useConnection(({ state }) => state !== undefined);
  const isFilled = useApp((state) => 'tabs' in state);
  if (hasHeard && isFilled && !problem) return <Screens />;
  const words = problem ?? (status.is === 'unreachable' ? `${UNREACHABLE} ${ADVICE}` : 'Connecting…');
  return (
    <main className="column">
      {status.is === 'unpaired' ? (
        <PairScreen why={status.why} />
      ) : status.is === 'matching' ? (
        <DigitsScreen digits={status.digits} />
      ) : (
        <p className="whole-screen dim" role="status">
          {words}
        </p>
      )}
    </main>
  );
}
