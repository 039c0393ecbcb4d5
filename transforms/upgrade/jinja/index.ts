import type { Transform } from "salt-codemod/internal";
import bareStructures from "./bare-structures.ts";
import jinjaExprForm from "./jinja-expr-form.ts";
import leadingZeroIntegers from "./leading-zero-integers.ts";
import python2DictMethods from "./python2-dict-methods.ts";
import python2Values from "./python2-values.ts";
import saltVersionTests from "./salt-version-tests.ts";
import unclaimedTemplates from "./unclaimed-templates.ts";

export const jinjaRules: readonly Transform[] = [
  leadingZeroIntegers,
  python2DictMethods,
  python2Values,
  jinjaExprForm,
  saltVersionTests,
  bareStructures,
  unclaimedTemplates,
];
