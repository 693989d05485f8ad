import { ChevronLeft } from 'lucide-react';
import type { ReactElement, ReactNode } from 'react';
import { IconButton } from '../ui/IconButton';
import { inPlainSight } from '../ui/plain-sight';
import { useConnection } from './link/connection';
import { goBack } from './navigation';

function Computer(): ReactElement {
  const computer = useConnection((connection) => connection.computer);
  const isConnected = useConnection(({ status }) => status.is === 'connected');
  return (
    <span className="computer row dim">
      <i role="img" aria-label={isConnected ? 'connected' : 'not connected'} data-is-connected={isConnected} />
      <span className="clip">{computer}</span>
    </span>
  );
}

interface Props {
  title: string;
  hasBack?: boolean;
  /** At the right. A list has the computer's name there too. */
  children?: ReactNode;
}

export function ScreenHeading({ title, hasBack, children }: Props): ReactElement {
  return (
    <header className="screen-heading row">
      {hasBack && <IconButton label="Back" icon={ChevronLeft} onClick={goBack} />}
      <h1 className="grow clip">{inPlainSight(title)}</h1>
      {children}
      {!hasBack && <Computer />}
    </header>
  );
}
