import { messageOf } from '@shared/errors';
import type { ReactNode } from 'react';
import { Component } from 'react';
import { Empty } from '../ui/Empty';

/** A fault in drawing one view must not blank the window. Main holds all state, so drawing it again loses nothing. */
export class Guard extends Component<{ children: ReactNode }, { failure?: string }> {
  override state: { failure?: string } = {};

  static getDerivedStateFromError(error: unknown): { failure: string } {
    return { failure: messageOf(error) };
  }

  override render(): ReactNode {
    if (this.state.failure === undefined) return this.props.children;
    return (
      <div className="column">
        <Empty title="This view could not be drawn" isFailure>
          {this.state.failure}{' '}
          <button type="button" className="link" onClick={() => location.reload()}>
            Reload the window
          </button>
        </Empty>
      </div>
    );
  }
}
