import './notice.css';
import { TriangleAlert, X } from 'lucide-react';
import type { ReactElement, ReactNode } from 'react';
import { IconButton } from './IconButton';

interface Props {
  text: ReactNode;
  /** Only a failure's mark is red. */
  isFailure?: boolean;
  dismissLabel?: string;
  onDismiss?(): void;
  /** Buttons, which go under the text. */
  children?: ReactNode;
}

/** A warning in the window's corner. */
export function Notice({ text, isFailure, dismissLabel = 'Dismiss', onDismiss, children }: Props): ReactElement {
  return (
    <div className="message" role="alert">
      <TriangleAlert size={14} className={isFailure ? 'bad' : 'dim'} aria-hidden />
      <div className="grow">
        <p className="selectable">{text}</p>
        {children && <p className="row message-buttons">{children}</p>}
      </div>
      {onDismiss && <IconButton label={dismissLabel} icon={X} onClick={onDismiss} />}
    </div>
  );
}
