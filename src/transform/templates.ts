export { firstIndex } from "../jinja/source.ts";
export { foldsIn } from "../salt/folds.ts";
export { isRenderedByJinja } from "../salt/rendered.ts";
