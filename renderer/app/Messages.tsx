import type { Message } from '@shared/app-state';
import { type ReactElement, useEffect } from 'react';
import { useApp } from '../base/app-store';
import { act, useFailure } from '../base/failures';
import { useView } from '../base/view';
import { HostNotices } from '../hosts/HostNotices';
import { TaskNotes } from '../tasks/TaskNotes';
import { Guard } from '../ui/Guard';
import { Notice } from '../ui/Notice';
import { MemoryWarnings } from './MemoryWarnings';

const NOTE_MS = 15_000;

function CoreMessage({ id, text, isNote }: Message): ReactElement {
  useEffect(() => {
    const timer = isNote ? setTimeout(() => act('app.dismiss', { id }), NOTE_MS) : undefined;
    return () => clearTimeout(timer);
  }, [id, isNote]);
  return <Notice isFailure={!isNote} text={text} onDismiss={() => act('app.dismiss', { id })} />;
}

export function Messages(): ReactElement {
  const messages = useApp((state) => state.messages);
  const failure = useFailure((state) => state.text);
  // In the corner they would cover the first rows' steps, so the Tasks view has them at its foot.
  const hasOwnPlace = useView(({ name }) => name === 'tasks');
  return (
    <div className="messages">
      <Guard name="A warning">
        <MemoryWarnings />
        <HostNotices />
        {!hasOwnPlace && <TaskNotes />}
      </Guard>
      {messages.map((message) => (
        <Guard key={message.id} name="A message" shows={message.text}>
          <CoreMessage {...message} />
        </Guard>
      ))}
      {failure && <Notice isFailure text={failure} onDismiss={() => useFailure.setState({ text: undefined })} />}
    </div>
  );
}
