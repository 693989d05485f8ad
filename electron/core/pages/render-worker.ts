import { parentPort } from 'node:worker_threads';
import { renderPage } from '../../formats/render';
import { serveCalls } from '../../system/link/calls';
import { threadChannel } from '../../system/link/channel';
import { renderCalls } from './render-calls';

if (parentPort)
  serveCalls(threadChannel(parentPort), renderCalls, {
    render: ({ bytes, format }) => renderPage(bytes, format),
    markChanges: async ({ earlier, later }) => (await import('../../formats/changes')).markChanges(earlier, later),
    followComments: async ({ earlier, later, comments }) =>
      (await import('../../formats/changes-follow')).followComments(earlier, later, comments),
    excerptLog: async ({ log, maxBytes }) => (await import('../../formats/log-excerpt')).excerptOf(log, maxBytes).text,
  });
