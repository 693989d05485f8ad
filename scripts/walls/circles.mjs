/**
 * @param {[from: string, to: string][]} edges
 * @returns {string[][]} at least one circle from each tangle, with its first name again at its end
 */
export function findCircles(edges) {
  /** @type {Map<string, Set<string>>} */
  const targets = new Map();
  for (const [from, to] of edges) targets.set(from, (targets.get(from) ?? new Set()).add(to));

  /** @type {string[][]} */
  const circles = [];
  const finished = new Set();
  /** @type {(name: string, trail: string[]) => void} */
  const visit = (name, trail) => {
    if (trail.includes(name)) {
      circles.push([...trail.slice(trail.indexOf(name)), name]);
    } else if (!finished.has(name)) {
      for (const target of targets.get(name) ?? []) visit(target, [...trail, name]);
      finished.add(name);
    }
  };
  for (const name of targets.keys()) visit(name, []);
  return circles;
}

/**
 * The two folders, side by side, whose border an import crosses. There is none between a folder and one inside it:
 * `agents/` lists its adapters, and they use its types.
 * @param {string} file
 * @param {string} target
 * @returns {[from: string, to: string][]} that one edge, or none
 */
export function folderEdges(file, target) {
  const from = file.split('/').slice(0, -1);
  const to = target.split('/').slice(0, -1);
  const depth = from.findIndex((name, index) => name !== to[index]) + 1;
  if (depth === 0 || depth > to.length) return [];
  return [[`${from.slice(0, depth).join('/')}/`, `${to.slice(0, depth).join('/')}/`]];
}
