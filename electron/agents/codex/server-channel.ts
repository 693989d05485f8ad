// The two ways in which messages travel to a Codex server and back.
import { once } from 'node:events';
import { connect } from 'node:net';
import { createInterface } from 'node:readline';
import { spawnProgram } from '../../system/processes/command-line';
import type { Environment } from '../../system/processes/environment';
import { commandOnStore } from '../locate';
import { CODEX } from './program';

/** A server ends when its input does. One that has not after so long is ended by a signal. */
const END_MS = 5000;

export const SERVER_ENDED = 'Codex’s server has ended.';

export interface ServerChannel {
  closed: Promise<void>;
  onText(listener: (text: string) => void): void;
  send(text: string): Promise<void>;
  close(): void;
}

/** A write fails only when the other end has gone. */
function sent(write: (done: (error?: Error | null) => void) => void): Promise<void> {
  return new Promise((resolve, reject) =>
    write((error) => (error ? reject(new Error(SERVER_ENDED, { cause: error })) : resolve())),
  );
}

/** A WebSocket on a running server's Unix socket. */
export async function socketChannel(path: string, handshakeTimeout: number): Promise<ServerChannel> {
  const { WebSocket } = await import('ws');
  // The server refuses a client that offers compression.
  const options = { createConnection: () => connect(path), perMessageDeflate: false, handshakeTimeout };
  const socket = new WebSocket('ws://localhost', options);
  const closed = new Promise<void>((resolve) => socket.once('close', () => resolve()));
  socket.on('error', () => socket.terminate());
  await once(socket, 'open');
  return {
    closed,
    onText: (listener) => void socket.on('message', (data) => listener(String(data))),
    send: (text) => sent((done) => socket.send(text, done)),
    close: () => socket.terminate(),
  };
}

/** Lines on the standard input and output of a new server. */
export async function processChannel(settings: string[], userEnv: Environment, cwd: string): Promise<ServerChannel> {
  const { file, args, env } = await commandOnStore(CODEX, ['app-server', ...settings], userEnv, cwd);
  const detached = process.platform !== 'win32';
  const child = spawnProgram(file, args, { env, cwd, detached, stdio: ['pipe', 'pipe', 'ignore'] });
  const closed = new Promise<void>((resolve) => child.once('exit', () => resolve()));
  await once(child, 'spawn');
  const { stdin, stdout } = child;
  if (!stdin || !stdout) throw new Error('Codex’s server could not be started.');
  stdin.on('error', () => {});
  return {
    closed,
    onText: (listener) => void createInterface(stdout).on('line', listener),
    send: (text) => sent((done) => stdin.write(`${text}\n`, done)),
    close() {
      stdin.end();
      setTimeout(() => child.kill(), END_MS).unref();
    },
  };
}
