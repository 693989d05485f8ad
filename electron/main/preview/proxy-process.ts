// The process that `routes.ts` starts. It tells main its port and password. With `--host` it dials nothing itself, but
// sends main each address, and main replies to each in turn with a port that carries that connection's bytes.
import type { MessagePortMain } from 'electron';
import { type Dial, dialHere } from '../../remote/forwards';
import { openPreviewProxy } from '../../remote/preview-proxy';
import { portStream } from './port-stream';

const { parentPort, argv } = process;
const waiting: ((port: MessagePortMain) => void)[] = [];
parentPort.on('message', ({ ports: [port] }) => port && waiting.shift()?.(port));

const dialThroughMain: Dial = (...address) => {
  parentPort.postMessage(address);
  return new Promise<MessagePortMain>((resolve) => waiting.push(resolve)).then(portStream);
};

void openPreviewProxy(argv.includes('--host') ? dialThroughMain : dialHere).then((proxy) =>
  parentPort.postMessage(proxy),
);
