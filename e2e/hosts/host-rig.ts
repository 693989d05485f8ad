import type { PageRef } from '@shared/page';
import { expect, onTestFinished } from 'vitest';
import { Rig } from '../core/support/rig';
import { type HostOptions, SshHost } from '../support/ssh-host';

/** A computer with no window, and a host that it knows as "mill". `far` has no core but the one that is sent there. */
export class HostRig {
  private constructor(
    readonly near: Rig,
    readonly far: Rig,
    readonly host: SshHost,
  ) {}

  /** Neither connected nor introduced. `prepare` sets the host up before its sshd starts. */
  static async apart(prepare: (far: Rig) => HostOptions | undefined = () => ({})): Promise<HostRig> {
    const [near, far] = [new Rig(), new Rig()];
    const host = await SshHost.start(far.sandbox, prepare(far));
    onTestFinished(async ({ task }) => {
      if (task.result?.state === 'fail')
        console.log(near.log, far.sandbox.logs(), await near.call('hosts.list').catch(String));
      await near.dispose();
      host.relay.close();
      await far.dispose();
    });
    return new HostRig(near, far, host);
  }

  static async start(prepare?: (far: Rig) => HostOptions | undefined): Promise<HostRig> {
    const rig = await HostRig.apart(prepare);
    rig.host.introduce(rig.near.sandbox);
    await rig.near.start();
    return rig;
  }

  get dir(): string {
    return this.host.project;
  }

  connect(folder?: string): Promise<void> {
    return this.near.call('hosts.connect', { name: 'mill', folder });
  }

  async view() {
    return (await this.near.state()).hosts[0];
  }

  async is(state: string): Promise<void> {
    await expect.poll(() => this.view(), { timeout: 40_000 }).toMatchObject({ state });
  }

  async open(agent: string, more = {}) {
    const { id } = await this.near.call('sessions.create', { agent, dir: this.dir, ...more });
    return this.near.reaches(id, { state: 'idle' });
  }

  /** The stand-in agent, in a conversation. */
  async openAgent(conversationId = 'ses_a') {
    const tab = await this.open('opencode');
    this.far.enterConversation(tab, conversationId);
    return this.near.reaches(tab.id, { conversationId });
  }

  /** From a session there. Gives the page as this computer names it. */
  async publish(id: string, text: string, more = {}): Promise<PageRef> {
    const { conversation, name } = await this.far.publish(id, text, more);
    return { conversation: { ...conversation, host: 'mill' }, name };
  }
}
