import { EventEmitter } from 'node:events';
import { hostName } from '@shared/hosts';
import { z } from 'zod';
import { StoredFile } from '../system/files/stored-file';
import type { Home } from '../system/home/home';
import type { Host, HostTarget } from './host';
import type { LineOptions } from './line';

export const HostsFile = z.looseObject({
  hosts: z.array(z.looseObject({ name: z.string(), folder: z.string().optional() })).default([]),
});
type HostsFile = z.infer<typeof HostsFile>;

export function hostsPath(home: Home): string {
  return home.path('hosts.json');
}

/** The user's hosts, and the only writer of `hosts.json`. One that has never been reached is not written there. */
export class Hosts extends EventEmitter<{ added: [Host]; change: [] }> {
  all: Host[] = [];
  private readonly opening = new Map<string, Promise<Host>>();

  private constructor(
    private readonly file: StoredFile<HostsFile>,
    private readonly options: LineOptions,
    private readonly warn: (message: string) => void,
  ) {
    super();
  }

  static async open(options: LineOptions, warn: (message: string) => void): Promise<Hosts> {
    const file = await StoredFile.open(hostsPath(options.home), { version: 1, schema: HostsFile }, warn);
    return new Hosts(file, options, warn);
  }

  /** Takes up the stored hosts as they were last seen. It waits for none of them. */
  async restore(): Promise<void> {
    for (const { name, folder } of this.file.value.hosts) {
      const host = await this.add({ name, folder, isKnown: true }).catch(({ message }: Error) => this.warn(message));
      host?.line.hurry();
    }
  }

  find(name: string | undefined): Host | undefined {
    return this.all.find((host) => host.name === name);
  }

  get(name: string): Host {
    const host = this.find(name);
    if (!host) throw new Error(`${name} is not one of your hosts. Choose "Open folder on a host…" first.`);
    return host;
  }

  /** For the user's own request. */
  async connect(name: string, folder?: string): Promise<Host> {
    const host = await this.add({ name, isKnown: false });
    await host.connect(folder);
    await this.save();
    return host;
  }

  async remove(host: Host): Promise<void> {
    this.all = this.all.filter((each) => each !== host);
    this.file.value.hosts = this.file.value.hosts.filter(({ name }) => name !== host.name);
    this.opening.delete(host.name);
    this.emit('change');
    await Promise.all([this.file.saveOrWarn(), host.forget()]);
  }

  async close(): Promise<void> {
    await Promise.all([this.file.saveOrWarn(), ...this.all.map((host) => host.close())]);
  }

  private save(): Promise<void> {
    const stored = new Map(this.file.value.hosts.map((each) => [each.name, each]));
    for (const { name, folder, isKnown } of this.all.map((host) => host.stored))
      if (isKnown) stored.set(name, { ...stored.get(name), name, folder });
    this.file.value.hosts = [...stored.values()];
    return this.file.saveOrWarn();
  }

  private async add(given: HostTarget): Promise<Host> {
    const name = hostName(given.name);
    if (process.platform === 'win32' && name.length === 1)
      throw new Error(`On Windows "${name}:" is a drive. Give this host a longer name in your ssh config.`);
    const open = async (): Promise<Host> => {
      // Loaded here, so that an app with no hosts pays nothing for them.
      const host = await (await import('./host')).Host.open({ ...given, name }, this.options, this.warn);
      this.all.push(host);
      this.emit('added', host);
      this.emit('change');
      return host;
    };
    const opened = this.opening.get(name) ?? open();
    this.opening.set(name, opened);
    return opened;
  }
}
