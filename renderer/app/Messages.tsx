import type { ReactElement } from 'react';
import { useApp } from '../base/app-store';
import { act, useFailure } from '../base/failures';
import { HostNotices } from '../hosts/HostNotices';
import { Guard } from '../ui/Guard';
import { Notice } from '../ui/Notice';
import { MemoryWarnings } from './MemoryWarnings';

export function Messages(): ReactElement {
  const messages = useApp((state) => state.messages);
  const failure = useFailure((state) => state.text);
  return (
    <div className="messages">
      <Guard name="A warning">
        <MemoryWarnings />
        <HostNotices />
      </Guard>
      {messages.map(({ id, text }) => (
        <Guard key={id} name="A message" shows={text}>
          <Notice text={text} onDismiss={() => act('app.dismiss', { id })} />
        </Guard>
      ))}
      {failure && <Notice text={failure} onDismiss={() => useFailure.setState({ text: undefined })} />}
    </div>
  );
}
