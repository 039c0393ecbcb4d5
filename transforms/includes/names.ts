import { UsageError } from "salt-codemod/internal";

/** The dotted form of a name that the user gave. With slashes, an SLS's relative includes would mean something else. */
export function slsNameFrom(flag: string, given: string): string {
  const name = given.replaceAll("/", ".");
  const isName = name.split(".").every((part) => /^[\p{L}\p{N}_@+-]+$/u.test(part));
  if (!isName || name.endsWith(".sls"))
    throw new UsageError(
      `${flag} takes the full name of one SLS, such as web.ssl, and not ${JSON.stringify(given)}. Leave out leading dots, globs and \`.sls\``,
    );
  return name;
}
