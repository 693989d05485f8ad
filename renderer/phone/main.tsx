import '../base/no-eval';
import './link/bridge';
import '../ui/theme.css';
import { createRoot } from 'react-dom/client';
import { AnswerController } from '../answering/answer-controller';
import { keptDrafts } from '../answering/kept-drafts';
import { followAppState } from '../base/app-store';
import { faultBlock, Guard } from '../ui/Guard';
import { followAlerts } from './alerts/following';
import { registerPhoneCommands } from './commands';
import { keepAppFiles, reloadAfterFailedLoads } from './installing';
import { actsUnderWay } from './link/under-way';
import { followHistory } from './navigation';
import { PhoneApp } from './PhoneApp';
import { pairByAddress } from './pairing';

pairByAddress();
registerPhoneCommands();
reloadAfterFailedLoads();
// Each saves its draft once the computer can be reached.
for (const { target } of keptDrafts()) new AnswerController(target, {});
void followAppState().then(async () => {
  followHistory();
  followAlerts();
  for (const act of actsUnderWay()) (await import('./taking-up')).takeUp(act);
});
createRoot(document.getElementById('root') as HTMLElement).render(
  <Guard name="Recto" fallback={faultBlock}>
    <PhoneApp />
  </Guard>,
);
// Without them the app still works, whenever the computer can be reached.
keepAppFiles().catch(() => {});
