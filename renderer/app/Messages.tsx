import { TriangleAlert, X } from 'lucide-react';
import type { ReactElement } from 'react';
import { useApp } from '../base/app-store';
import { act, useFailure } from '../base/failures';
import { HostNotices } from '../hosts/HostNotices';
import { Guard } from '../ui/Guard';
import { IconButton } from '../ui/IconButton';
import { MemoryWarnings } from './MemoryWarnings';

function Message({ text, onDismiss }: { text: string; onDismiss(): void }): ReactElement {
  return (
    <div className="message" role="alert">
      <TriangleAlert size={14} className="warn" aria-hidden />
      <span className="grow selectable">{text}</span>
      <IconButton label="Dismiss" icon={X} onClick={onDismiss} />
    </div>
  );
}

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
          <Message text={text} onDismiss={() => act('app.dismiss', { id })} />
        </Guard>
      ))}
      {failure && <Message text={failure} onDismiss={() => useFailure.setState({ text: undefined })} />}
    </div>
  );
}
