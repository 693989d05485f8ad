import type { Home } from '../../system/home/home';
import type { Environment } from '../../system/processes/environment';
import { History } from '../history/history';
import { ConversationFiles } from '../pages/conversation-files';
import { runHolding } from '../runs/run-files';
import { PagesOnDisk } from './pages-on-disk';

/** The agents' conversations, joined to their pages and to the runs that hold them. */
export function openHistory(home: Home, env: Environment): Promise<History> {
  return History.open(home, env, {
    pagesOf: (conversation) => new PagesOnDisk(new ConversationFiles(home, conversation)),
    runHolding: (conversation) => runHolding(home, conversation),
  });
}
