// Only the turns near the screen are drawn. This holds the user's place while turns come and go around it.
import type { ShownStretch } from '@shared/timeline';
import { type RefObject, useEffect, useLayoutEffect, useRef, useState } from 'react';
import { keepPlace, type Place } from './place';
import type { Aim } from './use-stretch';

/** More turns are read once the one at the top is this near to either end of those that are drawn. */
const TURNS_IN_HAND = { before: 6, after: 16 };
const UNFOLDED_KEPT = 50;

export interface ScrollPlace {
  aim: Aim;
  list: RefObject<HTMLElement | null>;
  unfolded: string[];
  toggle(key: string): void;
  goTo(aim: Aim): void;
  /** Call when the list has scrolled. */
  note(stretch: ShownStretch): void;
  /** Call when the turns for `aim` have been drawn, and whenever they change their height. */
  restore(stretch: ShownStretch): void;
}

export function turnsIn(list: HTMLElement | null): HTMLElement[] {
  return [...(list?.querySelectorAll<HTMLElement>('.turn') ?? [])];
}

export function turnAtTop(list: HTMLElement | null): HTMLElement | undefined {
  return turnsIn(list).find(({ offsetTop, offsetHeight }) => offsetTop + offsetHeight > (list?.scrollTop ?? 0) + 1);
}

export function useScrollPlace(sessionId: string, left: Place): ScrollPlace {
  const list = useRef<HTMLElement>(null);
  const place = useRef(left);
  /** Where `restore` last scrolled to, which is no move of the user's. Undefined while turns elsewhere are awaited. */
  const restoredTop = useRef<number>(undefined);
  const [aim, setAim] = useState<Aim>({ conversationId: left.conversationId, at: left.top?.at });
  const [unfolded, setUnfolded] = useState(left.unfolded);

  const change = (changed: Partial<Place>): void => {
    place.current = { ...place.current, ...changed };
    keepPlace(sessionId, place.current);
  };
  const topNow = (): Place['top'] => {
    const turn = turnAtTop(list.current);
    return turn && { at: Number(turn.dataset.at), offset: (list.current?.scrollTop ?? 0) - turn.offsetTop };
  };
  return {
    aim,
    list,
    unfolded,
    toggle(key) {
      const keys = unfolded.includes(key) ? unfolded.filter((each) => each !== key) : [...unfolded, key];
      // What unfolds must not push itself out of sight, as it would while the end is followed.
      change({ unfolded: keys.slice(-UNFOLDED_KEPT), top: topNow() });
      setUnfolded(place.current.unfolded);
    },
    goTo({ conversationId, at }) {
      restoredTop.current = undefined;
      change({ conversationId, top: at === undefined ? undefined : { at, offset: 0 } });
      setAim({ conversationId, at });
    },
    note({ turns, count, conversationId }) {
      const element = list.current;
      if (!element || restoredTop.current === undefined || element.scrollTop === restoredTop.current) return;
      restoredTop.current = element.scrollTop;
      const hasLast = turns.at(-1)?.number === count;
      const isAtEnd = hasLast && element.scrollHeight - element.scrollTop - element.clientHeight < 4;
      const top = isAtEnd ? undefined : topNow();
      change({ top, conversationId });
      const index = turns.findIndex(({ at }) => at === top?.at);
      const lacksBefore = index < TURNS_IN_HAND.before && turns[0]?.number !== 1;
      const lacksAfter = turns.length - index < TURNS_IN_HAND.after && !hasLast;
      // The last turns are other ones after each new turn, so a place among them is read by its own time.
      const isDue = !top || aim.at === undefined || lacksBefore || lacksAfter;
      if (isDue && aim.at !== top?.at) setAim({ conversationId, at: top?.at });
    },
    restore({ foundAt, conversationId }) {
      const [element, { top }] = [list.current, place.current];
      if (!element) return;
      const turnAt = (at?: number): HTMLElement | undefined =>
        turnsIn(element).find(({ dataset }) => Number(dataset.at) === at);
      const own = turnAt(top?.at);
      const ofTurn = own && top ? own.offsetTop + top.offset : (turnAt(foundAt)?.offsetTop ?? 0);
      const wanted = top ? ofTurn : element.scrollHeight - element.clientHeight;
      // Setting it would stop a smooth scroll that is under way.
      if (Math.abs(element.scrollTop - wanted) >= 1) element.scrollTop = wanted;
      if (top && !place.current.conversationId) change({ conversationId });
      restoredTop.current = element.scrollTop;
    },
  };
}

/** `stretch` is undefined while the turns on show are not those that were last asked for. */
export function useRestored({ list, restore }: ScrollPlace, stretch: ShownStretch | undefined): void {
  const latest = useRef(() => {});
  latest.current = (): void => stretch && restore(stretch);
  useLayoutEffect(() => stretch && latest.current(), [stretch]);
  useEffect(() => {
    const sizes = new ResizeObserver(() => latest.current());
    for (const element of [list.current, list.current?.firstElementChild]) if (element) sizes.observe(element);
    return () => sizes.disconnect();
  }, [list]);
}
