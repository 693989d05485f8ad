import { randomUUID } from 'node:crypto';
import type { Server } from 'node:net';
import type { SshPrompt } from '@shared/hosts';
import { z } from 'zod';
import type { Home, SocketName } from '../../system/home/home';
import { listenOn } from '../../system/home/sockets';
import type { FrameSocket } from '../../system/link/frame-socket';
import type { Environment } from '../../system/processes/environment';

const PROMPT_CHARACTERS = 4000;

/** `hint` is ssh's SSH_ASKPASS_PROMPT. */
const Question = z.object({ text: z.string(), hint: z.string().optional() });

function kindOf({ text, hint }: z.infer<typeof Question>): SshPrompt['kind'] {
  if (hint === 'none') return 'notice';
  if (hint === 'confirm') return 'confirm';
  // A new host key comes with no hint.
  return /\(yes\/no[^)]*\)\?\s*$/.test(text) ? 'hostKey' : 'secret';
}

/** Takes one host's prompts from `recto-askpass`, and the user's replies back to it. No reply is kept. */
export class Prompts {
  private open: { prompt: SshPrompt; socket: FrameSocket }[] = [];
  private server: Promise<Server> | undefined;

  constructor(
    private readonly home: Home,
    private readonly socketName: SocketName,
    private readonly onChange: () => void,
  ) {}

  get shown(): SshPrompt | undefined {
    return this.open.at(-1)?.prompt;
  }

  /** With the program that `findAskpass` names, these make ssh, and any ssh that it starts for a jump host, ask here. */
  async listen(env: Environment): Promise<Environment> {
    this.server ??= listenOn(this.home, this.socketName, (socket) => this.accept(socket));
    await this.server.catch((error: unknown) => {
      this.server = undefined;
      throw error;
    });
    return {
      SSH_ASKPASS_REQUIRE: 'force',
      // Before OpenSSH 8.4, it asks only if this is set.
      DISPLAY: env.DISPLAY ?? ':recto',
      RECTO_HOME: this.home.root,
      RECTO_ASKPASS: this.socketName,
    };
  }

  reply(id: string, text: string): void {
    const entry = this.open.find(({ prompt }) => prompt.id === id);
    if (!entry) throw new Error('ssh is no longer asking that.');
    entry.socket.send({ text });
    this.drop(entry.socket);
  }

  /** Call only once ssh has been ended: it would take a missing reply for an empty password, or for a yes. */
  clear(): void {
    for (const { socket } of this.open.splice(0)) socket.close();
  }

  async close(): Promise<void> {
    (await this.server?.catch(() => undefined))?.close();
  }

  private accept(socket: FrameSocket): void {
    socket.onMessage = (message) => {
      const question = Question.parse(message);
      const prompt = {
        id: randomUUID(),
        kind: kindOf(question),
        text: question.text.slice(0, PROMPT_CHARACTERS).trim(),
      };
      this.open.push({ prompt, socket });
      this.onChange();
    };
    void socket.closed.then(() => this.drop(socket));
  }

  private drop(socket: FrameSocket): void {
    this.open = this.open.filter((entry) => entry.socket !== socket);
    this.onChange();
  }
}
