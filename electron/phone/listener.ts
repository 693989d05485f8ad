// Keeps the server, and Tailscale in front of it, as the settings want them.
import { codeOf, messageOf } from '@shared/errors';
import type { PhonesStatus } from '@shared/pairing';
import type { PhoneSettings } from '@shared/settings';
import type { Environment } from '../system/processes/environment';
import { coalesce } from '../system/scheduling';
import { PhoneServer, type ServerOptions } from './server';
import { Tailscale } from './tailscale';

const AGAIN_MS = { port: 2000, other: 15_000 };

interface Parts extends Pick<ServerOptions, 'files' | 'onProven'> {
  loginEnvironment(): Promise<Environment>;
  warn(text: string): void;
  onChange(): void;
}

export class Listener {
  settings: PhoneSettings | undefined;
  private server: PhoneServer | undefined;
  private tailscale: Tailscale | undefined;
  private problem: string | undefined;
  private again: NodeJS.Timeout | undefined;

  constructor(private readonly parts: Parts) {}

  get origin(): string | undefined {
    return this.server?.origin;
  }

  async status(): Promise<Pick<PhonesStatus, 'origin' | 'problem' | 'tailscale'>> {
    const tailscale = await this.findTailscale();
    return { origin: this.origin, problem: this.problem, tailscale: tailscale && { words: tailscale.words } };
  }

  follow(settings: PhoneSettings): Promise<void> {
    [this.settings, this.problem] = [settings, undefined];
    return this.startAnew();
  }

  private async findTailscale(): Promise<Tailscale | undefined> {
    const found = this.tailscale ?? (await Tailscale.find(await this.parts.loginEnvironment(), this.parts.onChange));
    this.tailscale ??= found;
    return this.tailscale;
  }

  private readonly startAnew: () => Promise<void> = coalesce(async () => {
    const { server } = this;
    clearTimeout(this.again);
    this.server = undefined;
    await Promise.all([server?.close(), this.tailscale?.stop()]);
    const { settings } = this;
    if (settings?.enabled) await this.start(settings).catch((error: unknown) => this.tryAgain(settings, error));
    this.parts.onChange();
  });

  private async start({ port, origin = `http://localhost:${port}`, usesTailscale }: PhoneSettings): Promise<void> {
    const tailscale = usesTailscale ? await this.findTailscale() : undefined;
    if (usesTailscale && !tailscale) throw new Error('The program "tailscale" was not found.');
    const address = (await tailscale?.originFor(port)) ?? origin;
    this.server = await PhoneServer.listen({ ...this.parts, port, origin: new URL(address).origin });
    this.problem = undefined;
    // Only now, or it would open the tailnet to whichever other program has the port.
    tailscale?.serve(port);
  }

  private tryAgain({ port }: PhoneSettings, error: unknown): void {
    const isTaken = codeOf(error) === 'EADDRINUSE';
    const problem = isTaken
      ? `Another program is using port ${port}. End it, or choose another port in Settings.`
      : messageOf(error);
    if (!this.problem) this.parts.warn(`Phones cannot reach Recto. ${problem}`);
    this.problem = problem;
    this.again = setTimeout(() => void this.startAnew(), isTaken ? AGAIN_MS.port : AGAIN_MS.other).unref();
  }
}
