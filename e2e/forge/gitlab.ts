// A GitLab on this machine, for the real `glab`.
import { once } from 'node:events';
import { createServer, type IncomingMessage } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { writeFile } from '../support/agent-homes';
import { answerQuery, SERVER } from './gitlab-graphql';
import { type Answer, type Asked, answerRest } from './gitlab-rest';
import { type StandIn, World } from './world';

const TOKEN = 'made-up-token';
const RETRY_SECONDS = 600;

export interface GitlabStandIn extends StandIn {
  /** The port that glab is sent to. */
  port: number;
  /** A test's own answer to some requests, in place of the world's. */
  interpose?(asked: Asked): Answer | undefined;
}

function answerOf(world: World, asked: Asked, token: unknown): Answer {
  const isQuery = asked.url.pathname === '/api/graphql';
  if (world.trouble === 'rate-limited') {
    const reset = Math.floor(Date.now() / 1000) + RETRY_SECONDS;
    const headers = { 'Retry-After': String(RETRY_SECONDS), 'RateLimit-Reset': String(reset) };
    return { status: 429, body: 'Retry later\n', headers };
  }
  if (world.trouble === 'signed-out' || token !== TOKEN)
    return {
      status: 401,
      body: isQuery ? { errors: [{ message: 'Invalid token' }] } : { message: '401 Unauthorized' },
    };
  for (const project of world.projects.values()) project.settle();
  if (!isQuery) return answerRest(world, asked);
  const { query, variables } = asked.body as { query: string; variables?: Record<string, unknown> };
  return { status: 200, body: answerQuery(world, query, variables) };
}

async function askedIn(request: IncomingMessage): Promise<Asked> {
  const sent = await text(request);
  const isJson = request.headers['content-type']?.startsWith('application/json');
  const url = new URL(request.url ?? '/', `http://${SERVER}`);
  return { method: request.method ?? 'GET', url, body: isJson && sent ? JSON.parse(sent) : {} };
}

export async function startGitlab(): Promise<GitlabStandIn> {
  const world = new World();
  const server = createServer((request, response) => {
    const respond = ({ status, body, headers }: Answer): void => {
      if (world.losesReplies) return void request.socket.destroy();
      const isText = typeof body === 'string';
      response.writeHead(status, { 'Content-Type': isText ? 'text/plain' : 'application/json', ...headers });
      response.end(isText ? body : JSON.stringify(body));
    };
    world.requests.push(`${request.method} ${request.url}`);
    if (world.trouble === 'offline') return void request.socket.destroy();
    askedIn(request)
      .then((asked) => standIn.interpose?.(asked) ?? answerOf(world, asked, request.headers['private-token']))
      .then(respond, (error: unknown) => respond({ status: 500, body: { message: String(error) } }));
  });
  // It is glab's proxy too, and passes nothing on.
  server.on('connect', (request, socket) => {
    world.requests.push(`CONNECT ${request.url}`);
    socket.destroy();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address() as AddressInfo;

  const standIn: GitlabStandIn = {
    world,
    server: SERVER,
    port,
    introduce(sandbox) {
      const folder = join(sandbox.home, '.config', 'glab-cli');
      const host = { api_protocol: 'http', api_host: `127.0.0.1:${port}`, token: TOKEN };
      const lines = Object.entries(host).map(([key, value]) => `    ${key}: ${value}\n`);
      writeFile(join(folder, 'config.yml'), `hosts:\n  ${SERVER}:\n${lines.join('')}`, 0o600);
      const proxy = `http://127.0.0.1:${port}`;
      sandbox.script(
        'glab',
        [
          `export GLAB_CONFIG_DIR='${folder}' GLAB_CHECK_UPDATE=false GLAB_SEND_TELEMETRY=false`,
          `export HTTP_PROXY=${proxy} HTTPS_PROXY=${proxy} NO_PROXY=`,
          `exec '${process.env.RECTO_TEST_GLAB}' "$@"`,
        ].join('\n'),
      );
    },
    async close() {
      server.closeAllConnections();
      await once(server.close(), 'close');
    },
  };
  return standIn;
}
