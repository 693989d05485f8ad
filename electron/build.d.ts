declare module '*?raw' {
  const text: string;
  export default text;
}

declare module '*?bundle=es' {
  const code: string;
  export default code;
}

declare module '*?bundle=iife' {
  const code: string;
  export default code;
}

/** The path of a file that the build copies. */
declare module '*?asset' {
  const path: string;
  export default path;
}

/** Set by the build, from package.json. */
declare const __APP_VERSION__: string;

declare module 'launch-editor/get-args' {
  export default function argumentsFor(
    editor: string,
    file: string,
    line?: number,
    column?: number,
  ): (string | number)[];
}
