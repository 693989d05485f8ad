type Rules = Record<string, (text: string, type: string, sink: string) => string | null>;

interface TrustedTypes {
  createPolicy(name: string, rules: Rules): { createHTML(text: string): string };
}

/** A saved page may be opened in a browser that has none. */
export const trustedTypes = Reflect.get(window, 'trustedTypes') as TrustedTypes | undefined;
