import type { ReactElement } from 'react';
import { AskCards } from '../asks/AskCards';
import { InboxItems } from '../inbox/InboxItems';
import { ScreenHeading } from './ScreenHeading';

export function InboxScreen(): ReactElement {
  return (
    <>
      <ScreenHeading title="Inbox" />
      <section className="inbox scroller" aria-label="Inbox">
        <InboxItems askOf={(tab) => <AskCards tab={tab} />} />
      </section>
    </>
  );
}
