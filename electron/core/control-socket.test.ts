import { controlRequests } from '@shared/contract';
import { expect, onTestFinished, test } from 'vitest';
import { Home } from '../system/home/home';
import { listenOn } from '../system/home/sockets';
import { serveCalls } from '../system/link/calls';
import { UnansweredError } from '../system/link/link';
import { connectToCore, describeCore } from './control-socket';

async function describeOneThat(answer) {
  const home = new Home();
  const server = await listenOn(home, 'control', (socket) =>
    serveCalls(socket, controlRequests, { 'app.describe': () => answer(socket) }),
  );
  const control = await connectToCore(home);
  onTestFinished(() => {
    control.close();
    server.close();
  });
  return describeCore(control);
}

test('a core that refuses to describe itself is the first release’s app', async () => {
  expect(await describeOneThat(() => Promise.reject(new Error('Unknown request')))).toEqual({ hasWindow: true });
});

test('a core that ends as it is asked is not taken for an open app', async () => {
  await expect(describeOneThat((socket) => socket.close())).rejects.toThrow(UnansweredError);
});
