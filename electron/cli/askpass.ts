// ssh runs this for a passphrase, a code or a new host key. It prints the user's reply.
// The prompt is its argument, or on Windows in a variable.
import { Home, type SocketName } from '../system/home/home';
import { connectTo } from '../system/home/sockets';

async function promptUser(): Promise<void> {
  const socket = await connectTo(new Home(), process.env.RECTO_ASKPASS as SocketName);
  if (!socket) return;
  socket.onMessage = (reply) => {
    console.log((reply as { text: string }).text);
    process.exitCode = 0;
    socket.close();
  };
  socket.send({ text: process.argv[2] ?? process.env.RECTO_ASKPASS_TEXT ?? '', hint: process.env.SSH_ASKPASS_PROMPT });
}

process.exitCode = 1;
promptUser().catch(console.error);
