// What `sh` runs on a host, one script after another, so each has the variables of those before it.
// A failure must exit: otherwise sh would read the rest of an upload as commands.
import { quoteWord } from '@shared/quote';
import { CREATED_MARK } from '../far/builds';

/** Passes only on a Node that can run the core, and prints where that is. */
const NODE_TEST = `if (parseInt(process.versions.node) < 24) process.exit(1);
new (require("node:sqlite").DatabaseSync)(":memory:").exec("create virtual table t using fts5(a)");
console.log(process.execPath)`;

function rootIn(folder: string | undefined): string {
  if (folder)
    return `root=${folder.startsWith('/') ? '' : '$HOME/'}${quoteWord(`${folder.replace(/^~(\/|$)/, './')}/recto`)}`;
  return `if [ "$system" = Darwin ]; then root="$HOME/Library/Application Support/Recto"
else root=\${XDG_DATA_HOME:-$HOME/.local/share}/recto; fi
root=\${RECTO_HOME:-$root}`;
}

/**
 * Starts this build if it is there. Otherwise it writes nothing, and says "facts" about the host. With `isUpgradeOnly`
 * it says "removed" instead, if Recto is not there at all.
 */
export function startOrDescribe(digest: string, folder: string | undefined, isUpgradeOnly = false): string {
  return `say() { printf '\\n%s %s\\n' "$mark" "$*"; }
fail() { printf '%s\\n' "$*" >&2; exit 1; }
start() { RECTO_HOME=$root; export RECTO_HOME; exec "$node" "$build/bridge.js" "$mark"; }
usable() { [ -x "$1" ] && node=$("$1" -e ${quoteWord(NODE_TEST)} 2>/dev/null </dev/null); }
system=$(uname -s)
${rootIn(folder)}
near=$root; while [ ! -d "$near" ]; do near=$(dirname "$near"); done
case $(stat -f -c %T "$near" 2>/dev/null) in
  nfs*|afs|cifs|smb*|lustre|gpfs|ceph|fuse.glusterfs) root=$root/machines/$(uname -n);;
esac
build=$root/remote/${digest}
if [ -f "$build/node" ] && read -r node < "$build/node" && [ -x "$node" ]; then start; fi
for each in "$(command -v node)" "$root/remote/node" "$HOME"/.nvm/versions/node/*/bin/node /opt/homebrew/bin/node \\
  "$HOME"/.volta/tools/image/node/*/bin/node "$HOME"/.local/share/mise/installs/node/*/bin/node \\
  "$HOME"/.local/share/fnm/node-versions/*/installation/bin/node; do
  usable "$each" && break; node=
done
lacks=; for each in tar gzip head wc; do command -v $each >/dev/null || lacks="$lacks $each"; done
base=$({ getconf GNU_LIBC_VERSION || sw_vers -productVersion || ldd --version 2>&1; } 2>/dev/null | grep . | head -n 1)
set -- $(df -Pk "$near" 2>/dev/null | tail -n 1)
if ${isUpgradeOnly} && [ ! -d "$root/remote" ]; then say removed; exit; fi
say "facts|$system|$(uname -m)|$base|$4|\${node:+yes}|$lacks|$root"`;
}

/** Makes a folder to unpack in, and tries running a file from it. */
export const PREPARE = `if [ ! -e "$root" ]; then (umask 077; mkdir -p "$root/remote" && : > "$root/remote/${CREATED_MARK}"); fi
work=$root/remote/.partial-$$
trap 'rm -rf "$work"' EXIT; trap 'exit 1' HUP PIPE TERM
(umask 077; mkdir -p "$work/build") && printf '#!/bin/sh\\n' > "$work/try" && chmod +x "$work/try" ||
  fail "Nothing can be written in $root. Name another folder for Recto."
"$work/try" 2>/dev/null || fail "Programs cannot be run from $root (noexec). Name another folder for Recto."
say prepared`;

function receive(bytes: number): string {
  return `say ready
head -c ${bytes} > "$work/archive" && [ $(wc -c < "$work/archive") -eq ${bytes} ] || fail "The upload to $root failed."`;
}

/** `member` is the program's path in the official archive. */
export function receiveNode(bytes: number, member: string): string {
  return `${receive(bytes)}
tar -xzf "$work/archive" -C "$work" ${quoteWord(member)} || fail "Node could not be unpacked in $root."
mv -f "$work"/${quoteWord(member)} "$root/remote/node" || exit 1
usable "$root/remote/node" || fail "The official Node does not run there. $("$root/remote/node" -v 2>&1 </dev/null)"
say done`;
}

/** The build gets its name only once it is whole. Another computer may have installed the same one meanwhile. */
export function receiveBundleAndStart(bytes: number): string {
  return `${receive(bytes)}
tar -xzmof "$work/archive" -C "$work/build" || fail "Recto could not be unpacked in $root."
[ -d "$build" ] || mv "$work/build" "$build" || exit 1
printf '%s\\n' "$node" > "$work/node" && mv -f "$work/node" "$build/node" || exit 1
rm -rf "$work"
start`;
}
