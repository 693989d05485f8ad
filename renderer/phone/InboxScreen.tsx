import { Bell } from 'lucide-react';
import type { ReactElement } from 'react';
import { AskCards } from '../asks/AskCards';
import { InboxItems } from '../inbox/InboxItems';
import { showDialog } from '../ui/Dialog';
import { IconButton } from '../ui/IconButton';
import { AlertsDialog } from './alerts/AlertsDialog';
import { ScreenHeading } from './ScreenHeading';

export function InboxScreen(): ReactElement {
  return (
    <>
      <ScreenHeading title="Inbox">
        <IconButton label="Alerts" icon={Bell} onClick={() => showDialog(<AlertsDialog />)} />
      </ScreenHeading>
      <section className="inbox scroller" aria-label="Inbox">
        <InboxItems askOf={(tab) => <AskCards tab={tab} />} />
      </section>
    </>
  );
}
