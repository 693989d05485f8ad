// A stand-in for GitHub that executes its published schema. The real gh reaches it, and nothing else, by a Unix socket.
import { once } from 'node:events';
import { mkdtempSync, readFileSync } from 'node:fs';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import {
  buildClientSchema,
  execute,
  GraphQLError,
  type GraphQLSchema,
  getOperationAST,
  parse,
  validate,
} from 'graphql';
import { writeFile } from '../support/agent-homes';
import { repository, type Sandbox } from '../support/sandbox';
import { Graph, NotFound } from './github-graph';
import { pointsOf } from './github-limits';
import { Declined, type StandIn, World } from './world';

export const GH_PATHS = { current: process.env.RECTO_TEST_GH, old: process.env.RECTO_TEST_OLD_GH };

const TOKEN = 'made-up-token';
const LIMIT_LIFTS_AFTER_SECONDS = 1800;

let schema: GraphQLSchema | undefined;

function publishedSchema(): GraphQLSchema {
  // By its path, since the package's own entry cannot be loaded by `require`.
  const read = JSON.parse(readFileSync(join(repository, 'node_modules/@octokit/graphql-schema/schema.json'), 'utf8'));
  return buildClientSchema(read.data ?? read, { assumeValid: true });
}

function send(response: ServerResponse, status: number, body: object, headers: Record<string, string> = {}): void {
  response
    .writeHead(status, { 'content-type': 'application/json; charset=utf-8', ...headers })
    .end(JSON.stringify(body));
}

function errorOf({ message, path, originalError }: GraphQLError): object {
  const type =
    originalError instanceof NotFound ? 'NOT_FOUND' : originalError instanceof Declined ? 'UNPROCESSABLE' : undefined;
  return { type, message, path };
}

/** Adds the operation's name and its cost to the request's line, as in "Look, 4 points". */
async function runQuery(world: World, server: string, body: string): Promise<object> {
  const line = world.requests.length - 1;
  const { query, variables = {} } = JSON.parse(body) as { query: string; variables?: Record<string, unknown> };
  schema ??= publishedSchema();
  try {
    const document = parse(query);
    const [invalid] = validate(schema, document);
    if (invalid) throw invalid;
    world.requests[line] += ` ${getOperationAST(document)?.name?.value}, ${pointsOf(document, variables)} points`;
    for (const project of world.projects.values()) project.settle();
    const rootValue = new Graph(world, server).root();
    const { data, errors } = await execute({ schema, document, rootValue, variableValues: variables });
    return { data, errors: errors?.map(errorOf) };
  } catch (error) {
    if (error instanceof GraphQLError) return { errors: [errorOf(error)] };
    throw error;
  }
}

/** As Actions stores it: a byte order mark, a time on every line, and marks round each step. */
function storedLog(log: string): string {
  const lines = ['##[group]Run the job', '##[endgroup]', ...log.replace(/\n$/, '').split('\n')];
  return `\uFEFF${lines.map((line) => `2026-01-01T00:00:00.0000000Z ${line}\n`).join('')}`;
}

async function serve(world: World, request: IncomingMessage, response: ServerResponse): Promise<unknown> {
  const { host = '', authorization } = request.headers;
  // A refusal that came before the whole request had been sent would reach gh as a broken connection.
  const body = await text(request);
  world.requests.push(`${request.method} ${host}${request.url}`);
  if (world.trouble === 'offline') return request.socket.destroy();
  const server = host.replace(/^api\./, '');
  // An Enterprise server has its API under a path, and github.com on a name of its own.
  const path = server === host ? request.url?.replace(/^\/api(\/v3)?/, '') : request.url;
  const jobOf = (pattern: RegExp) => {
    const id = Number(pattern.exec(path ?? '')?.[1]);
    return [...world.jobs.values()].flat().find((job) => job.id === id && !job.isExternal);
  };

  const stored = jobOf(/^\/stored-logs\/(\d+)$/);
  if (stored) return response.writeHead(200, { 'content-type': 'text/plain' }).end(storedLog(stored.log));
  if (world.trouble === 'signed-out' || authorization !== `token ${TOKEN}`)
    return send(response, 401, { message: 'Bad credentials' });
  if (world.trouble === 'rate-limited') {
    const reset = Math.floor(Date.now() / 1000) + LIMIT_LIFTS_AFTER_SECONDS;
    const headers = { 'x-ratelimit-remaining': '0', 'x-ratelimit-reset': String(reset) };
    const message = 'API rate limit exceeded for user ID 1.';
    if (path === '/graphql') return send(response, 200, { errors: [{ type: 'RATE_LIMITED', message }] }, headers);
    return send(response, 403, { message }, headers);
  }
  if (path === '/graphql') {
    const result = await runQuery(world, server, body);
    return world.losesReplies ? request.socket.destroy() : send(response, 200, result);
  }
  const job = jobOf(/^\/repos\/[^/]+\/[^/]+\/actions\/jobs\/(\d+)\/logs$/);
  if (job) return response.writeHead(302, { location: `https://logs.example.invalid/stored-logs/${job.id}` }).end();
  return send(response, 404, { message: 'Not Found' });
}

/** It answers to any name, so a project on another server is one on an Enterprise server. */
export async function startGithub(version: keyof typeof GH_PATHS = 'current'): Promise<StandIn> {
  const [gh, testRoot] = [GH_PATHS[version], process.env.RECTO_TEST_ROOT];
  if (!gh || !testRoot) throw new Error(`There is no ${version} gh to test with. Use "npm test".`);
  const world = new World();
  const socket = join(mkdtempSync(join(testRoot, 'gh')), 'socket');
  const server = createServer((request, response) => {
    serve(world, request, response).catch((error: Error) => send(response, 400, { message: error.stack }));
  });
  await once(server.listen(socket), 'listening');
  return {
    world,
    server: 'github.com',
    introduce(sandbox: Sandbox): void {
      const folder = join(sandbox.root, 'gh');
      writeFile(join(folder, 'config.yml'), `version: "1"\nhttp_unix_socket: ${socket}\n`);
      // In the script, and not in the sandbox's variables, so that a host which has already started needs no new ones.
      const tokens = `GH_TOKEN=${TOKEN} GH_ENTERPRISE_TOKEN=${TOKEN}`;
      sandbox.script(
        'gh',
        `GH_CONFIG_DIR='${folder}' GH_TELEMETRY=false GH_NO_UPDATE_NOTIFIER=1 ${tokens} exec '${gh}' "$@"`,
      );
    },
    async close(): Promise<void> {
      server.closeAllConnections();
      await once(server.close(), 'close');
    },
  };
}
