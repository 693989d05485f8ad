// ssh runs this for a passphrase, a code or a new host key. The prompt is its argument, and it prints the user's reply.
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
  socket.send({ text: process.argv[2] ?? '', hint: process.env.SSH_ASKPASS_PROMPT });
}

process.exitCode = 1;
promptUser().catch(console.error);
