import {
  type ComponentProps,
  createContext,
  type KeyboardEvent,
  type ReactElement,
  type ReactNode,
  use,
  useEffect,
  useRef,
} from 'react';
import { CHECKOUT_VIEWS, type CheckoutView } from './checkout-view';
import { showCheckoutView } from './view';

/** What the root puts around each of a checkout's views. */
export const SurroundsContext = createContext<{ heading?: ReactNode; asks?: ReactNode }>({});

/** False in a view that is kept drawn out of sight. That follows nothing, and has no part in the keyboard. */
export const IsOnShowContext = createContext(true);

interface Props extends Omit<ComponentProps<'section'>, 'ref'> {
  view: CheckoutView;
  /** At the foot, under the agent's asks. */
  bar?: ReactNode;
  /** What has the keyboard when nothing else does. By default the region itself. */
  keyboardHome?(): HTMLElement | null;
}

/** The region of Changes, Files or Timeline. Escape leaves a field, and then goes back to the terminal. */
export function CheckoutFrame({ view, bar, keyboardHome, onKeyDown, children, ...rest }: Props): ReactElement {
  const { heading, asks } = use(SurroundsContext);
  const isOnShow = use(IsOnShowContext);
  const element = useRef<HTMLElement>(null);
  const goHome = useRef(() => {});
  goHome.current = (): void => (keyboardHome?.() ?? element.current)?.focus({ preventScroll: true });
  useEffect(() => {
    if (!isOnShow) return;
    // Whenever what had the keyboard has gone, as a comment's card or a whole list does.
    const removals = new MutationObserver(() => document.activeElement === document.body && goHome.current());
    if (element.current) removals.observe(element.current, { childList: true, subtree: true });
    // Taking the keyboard would stop someone who is moving along the tabs with the arrow keys.
    const { activeElement } = document;
    if (!activeElement?.matches('[role="tab"]:focus-visible') && !element.current?.contains(activeElement))
      goHome.current();
    return () => removals.disconnect();
  }, [isOnShow]);
  const handleKey = (event: KeyboardEvent<HTMLElement>): void => {
    const { key, nativeEvent, currentTarget, target } = event;
    // A dialog's and a menu's keys come here too, through React.
    if (!(target instanceof Element) || !currentTarget.contains(target)) return;
    if (!target.closest('.asks')) onKeyDown?.(event);
    if (key !== 'Escape' || event.isDefaultPrevented() || nativeEvent.isComposing) return;
    if (target.matches('textarea, input:not([type="checkbox"])')) goHome.current();
    else showCheckoutView('terminal');
  };
  return (
    <section
      {...rest}
      ref={element}
      className={isOnShow ? `checkout-view column ${view}` : 'column'}
      aria-label={isOnShow ? CHECKOUT_VIEWS[view] : undefined}
      tabIndex={-1}
      onFocus={({ target, currentTarget }) => target === currentTarget && goHome.current()}
      onKeyDown={handleKey}
    >
      {isOnShow && heading}
      {children}
      {isOnShow && asks}
      {isOnShow && bar}
    </section>
  );
}
