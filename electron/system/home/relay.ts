// The relay is a few lines of `sh` at the top of the `webpane` launcher. It hands the call to the tool server, so that
// no Node has to start for it. `cli/relay-slot.ts` is the server's end.

/** Under the data folder. The tool server keeps a folder ready there for each call: a slot. */
export const SLOTS_FOLDER = ['run', 'tools'];

/** A slot's named pipes: the server's orders, the relay's replies to them, and the call's input. */
export const SLOT_PIPES = ['orders', 'replies', 'input'] as const;

const CUT_OFF = 'webpane: the tool server has ended. "webpane list" shows whether the page was published.';

/**
 * Opening a pipe both ways first never blocks, so a server that has died reads as the end of its orders. Then, or at an
 * order that is not listed, the script goes on to start Node, unless the server had begun to publish. The relay replies
 * only once it has carried an order out, so the server knows that a result has reached the agent. It reads a file
 * itself, under the caller's own sandbox.
 */
export const RELAY = `order=; trap '' PIPE; set -C
for slot in "\${0%/*}"/../${SLOTS_FOLDER.join('/')}/*; do
  { true >"$slot/taken" && command exec 5<>"$slot/orders" 6<"$slot/orders" \\
    5<>"$slot/input" 7>"$slot/input" 5<>"$slot/replies" 8>"$slot/replies" 5<&0; } 2>/dev/null || continue
  feeder=; begun=; reply="$$ $#"
  while echo "$reply" 2>/dev/null >&8 && read -r order number <&6; do
    case $order in
      stdin) cat <&5 >&7 2>/dev/null 6<&- 8>&- & feeder=$!; exec 7>&- ;;
      file) eval "file=\\\${$number}"; { [ -f "$file" ] && [ ! -h "$file" ] && cat <"$file" >&7; } 2>/dev/null || break; exec 7>&- ;;
      stdout) head -c "$number" <&6 2>/dev/null || { order=exit; number=1; break; } ;;
      stderr) head -c "$number" <&6 >&2 ;;
      begun) begun=1 ;;
      *) break ;;
    esac
  done
  [ -z "$feeder" ] || kill "$feeder" 2>/dev/null
  [ "$order" != exit ] || exit "$number"
  [ -z "$begun" ] || { echo '${CUT_OFF}' >&2; exit 1; }
  exec 5<&- 6<&- 7>&- 8>&-
  break
done`;
