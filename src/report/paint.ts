const COLOURS = { bold: 1, dim: 2, red: 31, green: 32, yellow: 33, cyan: 36 } as const;

export type Paint = (colour: keyof typeof COLOURS, text: string) => string;

export function painter(colour: boolean): Paint {
  return colour ? (name, text) => `\x1b[${COLOURS[name]}m${text}\x1b[0m` : (_, text) => text;
}

export interface TextStyle {
  readonly paint: Paint;
  /** Turns a path from the root into the one that the reader would type. */
  readonly shown: (path: string) => string;
}
