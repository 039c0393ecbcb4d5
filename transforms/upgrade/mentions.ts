/** Matches a text in which every one of the patterns is found. It is anchored, so it takes linear time. */
export function allOf(...patterns: readonly RegExp[]): RegExp {
  return new RegExp(`^${patterns.map(({ source }) => String.raw`(?=[\s\S]*?(?:${source}))`).join("")}`);
}

/** Matches any of these names as a key. */
export function keyNamed(...names: readonly string[]): RegExp {
  return new RegExp(String.raw`\b(?:${names.join("|")})["']?[ \t]*:`);
}

/** Matches a call to one of these state modules, as `cmd.run:` or as `cmd:` over `- run`. */
export function callTo(...modules: readonly string[]): RegExp {
  const names = `(?:${modules.join("|")})`;
  // A pattern that starts with plain text is searched for many times faster than one that starts by looking behind.
  return new RegExp(String.raw`${names}(?<=(?<![\w.-]|- )${names})(?:\.[\w{]|["']?:)`);
}

/** The source of a pattern that matches just this text. */
export function escaped(text: string): string {
  return text.replace(/[^\w\s]/g, "\\$&");
}
