export { firstIndex } from "../jinja/source.ts";
export { foldsIn } from "../salt/folds.ts";
export { indentUnder, padTag, trimLines } from "../salt/layout.ts";
export { isCopied, isRenderedByJinja } from "../salt/rendered.ts";
export { matchesIgnorePatterns } from "./gitignore.ts";
