import { messageOf } from '@shared/errors';
import { Component, type ReactElement, type ReactNode } from 'react';
import { Button } from './Button';

export interface Fault {
  /** One sentence for the user. */
  text: string;
  /** The error's own message, for a tooltip: it helps a bug report, and means nothing to most people. */
  cause: string;
  retry(): void;
}

interface Props {
  /** As in "The pane". */
  name: string;
  /** What the children are drawn from. When it changes they are tried again, since it may have been the cause. */
  shows?: unknown;
  /** What stands in for the children. The default is one line. */
  fallback?: (fault: Fault) => ReactNode;
  children: ReactNode;
}

interface State {
  shows?: unknown;
  cause?: string;
}

/** Keeps an error in its children from reaching the root, where React would blank the whole window. */
export class Guard extends Component<Props, State> {
  override state: State = { shows: this.props.shows };

  static getDerivedStateFromProps({ shows }: Props, state: State): State | null {
    return Object.is(shows, state.shows) ? null : { shows, cause: undefined };
  }

  static getDerivedStateFromError(error: unknown): State {
    return { cause: messageOf(error) };
  }

  override render(): ReactNode {
    const { name, fallback = faultLine, children } = this.props;
    const { cause } = this.state;
    if (cause === undefined) return children;
    return fallback({ text: `${name} could not be drawn.`, cause, retry: () => this.setState({ cause: undefined }) });
  }
}

function faultLine({ text, cause, retry }: Fault): ReactElement {
  return (
    <p className="fault row dim" role="alert" title={cause}>
      <span className="clip">{text}</span>
      <Button kind="link" label="Try again" onClick={retry} />
    </p>
  );
}

/** A fallback that fills the room of a terminal, a pane or a whole view. */
export function faultBlock({ text, cause, retry }: Fault): ReactElement {
  return (
    <div className="empty" role="alert" title={cause}>
      <h2>{text}</h2>
      <Button label="Try again" onClick={retry} />
    </div>
  );
}
