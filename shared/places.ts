const ON_HOST = /^([^/\\]+?|ssh:\/\/[^/]+?):(\/(?!\/).*|~.*|)$/s;

/** A folder on a host, written as scp writes it. */
export function placeOn(host: string, path: string): string {
  return `${host}:${path}`;
}

/** A folder of this machine's has no host. */
export function splitPlace(place: string): { host?: string; path: string } {
  const [, host, path = place] = ON_HOST.exec(place) ?? [];
  return { host, path };
}

/** As in "bakery on mill", for something in that place. */
export function withHost(name: string, place: string): string {
  const { host } = splitPlace(place);
  return host ? `${name} on ${host}` : name;
}
