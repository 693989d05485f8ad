// Import this before the grapheme add-on. It reads its Unicode table from the start of a Buffer's backing store, so
// a Buffer from Node's shared pool gives it a wrong table, and the PTY host would measure emoji unlike the view.
const { poolSize } = Buffer;
Buffer.poolSize = 0;
queueMicrotask(() => {
  Buffer.poolSize = poolSize;
});

export {};
