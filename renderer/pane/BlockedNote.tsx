import { type ReactElement, useEffect, useState } from 'react';
import { Button } from '../ui/Button';
import type { FrameLink } from './frame-link';

/** A page's script can send any number, of any length. */
const MOST_ADDRESSES = 100;
const ADDRESS_CHARACTERS = 300;

/** Names what the page asked for and did not get. It is outside the frame, where the page cannot hide it. */
export function BlockedNote({ link }: { link: FrameLink }): ReactElement | null {
  const [addresses, setAddresses] = useState<string[]>([]);
  const [isDismissed, setDismissed] = useState(false);
  useEffect(
    () =>
      link.on('blocked', ({ url }) => {
        const address = url.slice(0, ADDRESS_CHARACTERS);
        setAddresses((all) => (all.includes(address) || all.length === MOST_ADDRESSES ? all : [...all, address]));
      }),
    [link],
  );

  if (addresses.length === 0 || isDismissed) return null;
  return (
    <div className="blocked-note" role="note" aria-label="Not loaded">
      <span>Not loaded, as a page has no network or files:</span>
      <Button kind="link" label="Dismiss" onClick={() => setDismissed(true)} />
      <ul>
        {addresses.map((address) => (
          <li key={address} title={address}>
            {address}
          </li>
        ))}
      </ul>
    </div>
  );
}
