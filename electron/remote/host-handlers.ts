import { messageOf } from '@shared/errors';
import type { Check, hostRequests } from '@shared/hosts';
import { splitPlace } from '@shared/places';
import type { Handlers } from '../system/link/calls';
import { Gatherer } from './gather';
import type { Host } from './host';
import type { Hosts } from './hosts';

async function checkHost(host: Host): Promise<Check[]> {
  const { state, problem, notes, keptAnswers } = host.view;
  const name = `Host ${host.name}`;
  const { value: checks = [], problem: failure } =
    state === 'connected' ? await Gatherer.answerOf(host, 'link.check', undefined) : {};
  const own: Check =
    state === 'connected' && !failure
      ? { name, status: 'ok', detail: 'Connected' }
      : {
          name,
          status: state === 'connecting' ? 'warn' : 'fail',
          detail: failure ?? problem ?? 'Still connecting',
          fix: `See that "ssh ${host.name}" works, then choose "Hosts…" in the app`,
        };
  const waiting =
    keptAnswers.length > 0 ? [`Answers that are saved here, and that it does not have yet: ${keptAnswers.length}`] : [];
  return [
    own,
    ...[...notes, ...waiting].map((detail): Check => ({ name, status: 'warn', detail })),
    ...checks.map((check) => ({ ...check, name: `${host.name}: ${check.name}` })),
  ];
}

export function hostHandlers(hosts: Hosts): Handlers<typeof hostRequests> {
  return {
    'hosts.list': () => hosts.all.map(({ view: { name, state, problem } }) => ({ name, state, problem })),
    'hosts.check': async () => (await Promise.all(hosts.all.map(checkHost))).flat(),
    async 'hosts.search'(input) {
      const known = hosts.all.filter(({ stored }) => stored.isKnown);
      const answers = await Promise.all(known.map((host) => Gatherer.answerOf(host, 'link.search', input)));
      return {
        hits: answers.flatMap(({ value = [] }) => value.map((hit) => ({ ...hit, dir: splitPlace(hit.dir).path }))),
        problems: answers.flatMap(({ problem }) => problem ?? []),
      };
    },
    'hosts.configured': async () => (await import('./ssh/configured-hosts')).configuredHosts(),
    'hosts.connect': async ({ name, folder }) => void (await hosts.connect(name, folder)),
    async 'hosts.disconnect'({ name }) {
      const host = hosts.get(name);
      await host.line.halt('You have disconnected it.');
      if (!host.stored.isKnown) await hosts.remove(host);
    },
    'hosts.reply': ({ name, promptId, text }) => hosts.get(name).line.prompts.reply(promptId, text),
    'hosts.discardAnswer': ({ name, key }) => hosts.get(name).outbox.discard(key),
    'hosts.stopForward': ({ name, port }) => hosts.get(name).forwards.stop(port),
    async 'hosts.remove'({ name, erases }) {
      const host = hosts.get(name);
      if (erases) {
        await host.connect();
        // Or the link would come back, and install it all again.
        host.line.stayDown();
        await host.call('link.erase', undefined).catch((error: unknown) => {
          throw new Error(`${name} was not removed. ${messageOf(error)}`);
        });
      }
      await hosts.remove(host);
    },
  };
}
