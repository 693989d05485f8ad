import type { Tab } from '@shared/app-state';
import { Clock, X } from 'lucide-react';
import type { ReactElement } from 'react';
import { Button } from '../ui/Button';
import { IconButton } from '../ui/IconButton';
import { takeBack } from './composer-store';

export function QueuedMessages({
  tab: { id, queue, agentName },
  onEdit,
}: {
  tab: Tab;
  onEdit(): void;
}): ReactElement | null {
  if (queue.length === 0) return null;
  return (
    <ul className="queued composer-note" aria-label="Queued messages">
      {queue.map(({ id: messageId, opening, obstacle, isHandedOver }) => (
        <li key={messageId} className="row">
          <Clock size={12} className="dim" aria-hidden />
          <span className="grow">
            <span className="clip" title={opening}>
              {opening}
            </span>
            <span className={obstacle ? 'caution' : 'dim'}>
              {obstacle
                ? `Not sent yet. ${obstacle}`
                : isHandedOver
                  ? `${agentName} has it in its own queue.`
                  : 'Goes when the turn ends.'}
            </span>
          </span>
          <Button kind="link" label="Edit" onClick={() => void takeBack(id, messageId, true).then(onEdit)} />
          <IconButton label="Remove from the queue" icon={X} onClick={() => void takeBack(id, messageId, false)} />
        </li>
      ))}
    </ul>
  );
}
