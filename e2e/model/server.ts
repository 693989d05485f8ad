import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { chat } from './chat';
import { callsOf, type Dialect, type Step, type Turn } from './dialect';
import { messages } from './messages';
import { responses } from './responses';

const DIALECTS: Dialect[] = [messages, responses, chat];

export interface ModelRequest extends Turn {
  /** The whole request, system prompt and tools included. */
  body: string;
}

/**
 * The scripted model that all the agents talk to. A test says what it does on hearing a phrase.
 * Unprompted, it does what Recto's notice and tool results tell a model to do: it fetches the answers.
 */
export class ModelServer {
  readonly requests: ModelRequest[] = [];
  /** What it does when it has no step left to take. */
  otherwise: (request: ModelRequest) => Step[] = () => [];
  /** What it calls a conversation when the agent asks. */
  title = 'Scripted title';
  private readonly scripts = new Map<string, Step[]>();
  private readonly stepsAfterCall = new Map<string, Step[]>();
  private calls = 0;
  private readonly server = createServer((request, response) => {
    this.serve(request, response).catch((error: Error) => response.destroy(error));
  });

  static async start(): Promise<ModelServer> {
    const model = new ModelServer();
    await once(model.server.listen(0, '127.0.0.1'), 'listening');
    return model;
  }

  get url(): string {
    return `http://127.0.0.1:${(this.server.address() as AddressInfo).port}`;
  }

  /** Takes these steps the next time that the user's words hold `phrase`. */
  on(phrase: string, ...steps: Step[]): void {
    this.scripts.set(phrase, steps);
  }

  /** All that users said to the model, in order. */
  get heard(): string {
    return this.requests.map((request) => request.text).join('\n');
  }

  /** Every tool result that the model was given, in order. */
  get results(): string[] {
    return this.requests.flatMap((request) => request.results.map((result) => result.text));
  }

  stop(): void {
    this.server.close();
    this.server.closeAllConnections();
  }

  private async serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const body = await text(request);
    const dialect = DIALECTS.find(({ path }) => path === request.url?.split('?')[0]);
    if (!dialect) return void response.writeHead(404).end('{}');
    const parsed = JSON.parse(body) as never;
    const turn = dialect.read(parsed);
    if (turn.isMain) this.requests.push({ ...turn, body });

    const [step = { say: 'Done.' }, ...rest] = turn.isMain
      ? this.stepsFor({ ...turn, body })
      : [{ say: dialect.titleReply.replace('Scripted title', this.title) }];
    if ('fail' in step) {
      const { headers, error } =
        step.fail === 'limit'
          ? dialect.limitError(step.resetSeconds ?? 3600)
          : { headers: {}, error: { type: 'invalid_request_error', message: 'Scripted failure' } };
      response.writeHead(step.fail === 'limit' ? 429 : step.fail, { 'content-type': 'application/json', ...headers });
      return void response.end(JSON.stringify({ type: 'error', error }));
    }
    const callId = `call_${++this.calls}`;
    for (const [, id] of callsOf(step, callId)) this.stepsAfterCall.set(id, rest);
    await dialect.stream(response, step, callId, parsed);
    response.end();
  }

  private stepsFor(turn: ModelRequest): Step[] {
    // The phrase said last: a message that failed is sent again with the next.
    const [phrase] = [...this.scripts.keys()]
      .filter((each) => turn.text.includes(each))
      .sort((a, b) => turn.text.lastIndexOf(b) - turn.text.lastIndexOf(a));
    const steps = this.scripts.get(phrase ?? '');
    if (phrase && steps) {
      // A failure holds for the agent's retries too.
      if (!steps.some((step) => 'fail' in step)) this.scripts.delete(phrase);
      return steps;
    }
    const result = turn.results.at(-1);
    const remaining = this.stepsAfterCall.get(result?.callId ?? '') ?? [];
    // An interrupted turn's last result comes again with the next message.
    this.stepsAfterCall.delete(result?.callId ?? '');
    const cursor = /get_answers with {"cursor":"([^"]+)"}/.exec(result?.text ?? '')?.[1];
    if (cursor) return [{ mcp: 'get_answers', args: { cursor } }, ...remaining];
    if (turn.text.includes('The user answered ')) return [{ mcp: 'get_answers' }, ...remaining];
    return remaining.length > 0 ? remaining : this.otherwise(turn);
  }
}
