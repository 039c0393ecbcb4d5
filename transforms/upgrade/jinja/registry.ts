export const jinjaRuleLoaders = {
  "leading-zero-integers": () => import("./leading-zero-integers.ts"),
  "python2-dict-methods": () => import("./python2-dict-methods.ts"),
  "python2-values": () => import("./python2-values.ts"),
  "jinja-expr-form": () => import("./jinja-expr-form.ts"),
  "salt-version-tests": () => import("./salt-version-tests.ts"),
  "bare-structures": () => import("./bare-structures.ts"),
  "unclaimed-templates": () => import("./unclaimed-templates.ts"),
};
