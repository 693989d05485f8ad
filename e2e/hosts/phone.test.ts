import { expect, onTestFinished, test } from 'vitest';
import { offerAsk } from '../../electron/agents/ask-socket';
import { TestPhone } from '../core/support/phone';
import { canHaveHost } from '../support/ssh-host';
import { HostRig } from './host-rig';

test.runIf(canHaveHost)(
  'a phone allows a host’s command, and nothing is kept to go later while that host is away',
  async () => {
    const rig = await HostRig.start();
    const { near, far, host, dir } = rig;
    const { id } = await near.call('sessions.create', { agent: 'opencode', dir });
    const agent = await near.reaches(id, { state: 'idle' });
    const phone = await TestPhone.pairedWith(near);
    const replies = [];
    const request = { permission: 'bash', patterns: ['make'], always: [], metadata: { command: 'make' } };
    const offer = { id: 'per_a', at: 0, request };
    const closing = new AbortController();
    onTestFinished(() => closing.abort());
    void offerAsk({ home: far.home, sessionId: id }, offer, closing.signal, async (reply) => {
      if (reply) replies.push(JSON.stringify(reply));
      return true;
    });
    far.enterConversation(agent, 'ses_a', 'needs-you');
    await expect.poll(() => phone.state.tabs[0]?.asks).toMatchObject([{ id: offer.id, answerable: true }]);
    const { digest } = await phone.read('asks.details', { id, askId: offer.id });
    const allow = () => phone.act('asks.decide', { id, askId: offer.id, isAllowed: true, reason: '', digest });

    host.relay.cut();
    await expect.poll(() => phone.state.tabs[0].reachable).toBe(false);
    await expect(allow()).rejects.toThrow('mill');
    host.relay.restore();
    await expect.poll(() => phone.state.tabs[0].reachable, { timeout: 60_000 }).toBe(true);
    expect(replies).toEqual([]);
    await allow();
    expect(replies).toEqual([expect.stringContaining('once')]);
  },
);
