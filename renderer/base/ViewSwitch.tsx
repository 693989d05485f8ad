import type { CommandId } from '@shared/commands';
import { FileDiff, Files, ListOrdered, type LucideIcon, SquareTerminal } from 'lucide-react';
import type { ReactElement } from 'react';
import { joinFacts } from '../ui/format';
import { CHECKOUT_VIEWS, type CheckoutView, useShownIn } from './checkout-view';
import { keysOf } from './commands';
import { showCheckoutView, useView } from './view';

const VIEWS: [CheckoutView, LucideIcon, CommandId?][] = [
  ['terminal', SquareTerminal],
  ['changes', FileDiff, 'review'],
  ['files', Files, 'go-to-file'],
  ['timeline', ListOrdered, 'timeline'],
];

/** The buttons of a session's four views. Where there is little room they are icons. */
export function ViewSwitch({ id }: { id: string }): ReactElement {
  const { view: shown } = useShownIn(id);
  const isCovered = useView(({ name }) => name !== 'tabs');
  return (
    <fieldset className="view-switch" aria-label="View">
      {VIEWS.map(([view, Icon, command]) => (
        <button
          key={view}
          type="button"
          className="chip"
          aria-label={CHECKOUT_VIEWS[view]}
          aria-current={view === shown && !isCovered}
          title={joinFacts(CHECKOUT_VIEWS[view], command && keysOf(command))}
          onClick={() => showCheckoutView(view, id)}
        >
          <Icon size={14} aria-hidden />
          <span>{CHECKOUT_VIEWS[view]}</span>
        </button>
      ))}
    </fieldset>
  );
}
