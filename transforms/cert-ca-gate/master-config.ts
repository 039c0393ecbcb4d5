import { posix } from "node:path";
import { matchesGlob, prefilter, type SaltTree } from "salt-codemod/internal";

export const PEER = prefilter.topKey("peer");
/** A config may have any name, but prose, code and SLS files are not configs. */
const NOT_A_CONFIG =
  /\.(?:sls|md|rst|txt|adoc|html?|css|json|xml|svg|png|jpe?g|gif|ico|py|rb|go|[jt]sx?|c|h|java|sh|lock|patch|diff|pem|crt|asc|gpg|service|example)$/i;
const TEMPLATE_SUFFIX = /\.(?:jinja2?|j2|tmpl|tpl|template|in)$/;

const deployedName = (path: string): string => path.replace(TEMPLATE_SUFFIX, "");

/** The main config that a drop-in belongs to, or else the file itself, without a template's suffix. */
export function mainConfigOf(path: string): string {
  return deployedName(path).replace(/(?<=(?:^|\/)master)\.d\/[^/]+\.conf$/, "");
}

/** The files whose `peer` block a master would use. An included file's replaces a drop-in's, which replaces the main file's. */
export function effectivePeerFiles(tree: SaltTree): string[] {
  const files = tree.search(PEER, (path) => !NOT_A_CONFIG.test(path));
  const isDropIn = (path: string): boolean => mainConfigOf(path) !== deployedName(path);
  return files.filter((path) => {
    const main = mainConfigOf(path);
    const included = files.filter(includedBy(main, tree));
    if (included.length > 0) return included.includes(path);
    return isDropIn(path) || !files.some((other) => isDropIn(other) && mainConfigOf(other) === main);
  });
}

function includedBy(main: string, tree: SaltTree): (path: string) => boolean {
  const path = tree.paths.find((each) => each.startsWith(main) && deployedName(each) === main);
  const globs =
    path &&
    tree.tryDocument(path, (config) =>
      config
        .roots(config.main, prefilter.topKey("include"))
        .filter(({ name }) => name === "include")
        .flatMap((node) => node.descendants().flatMap(({ scalar }) => scalar?.literal ?? [])),
    );
  const matchers = (globs || []).map((glob) =>
    matchesGlob(posix.join(posix.dirname(main), glob.replace(/^\/etc\/salt\//, ""))),
  );
  return (other) => matchers.some((matches) => matches(deployedName(other)));
}
