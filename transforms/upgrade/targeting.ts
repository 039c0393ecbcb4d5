import {
  canCoexist,
  covers,
  type Edit,
  edit,
  type TransformContext,
  type YamlNode,
} from "salt-codemod/internal";
import { behaviourNote } from "./behaviour.ts";

/** Nothing changes for a glob, which is the default. */
export function retargeted(type: string): string | undefined {
  if (/^(["']?)glob\1$/.test(type)) return undefined;
  return `will match its target as ${type}. Salt ignored \`expr_form\`, so check which minions that reaches`;
}

/** Turns `expr_form` into `tgt_type` in a list or mapping of arguments that is not a state's own. */
export function retarget(
  list: YamlNode,
  label: string,
  { change, refuse }: Pick<TransformContext, "change" | "refuse">,
  mark: (made: Edit) => Edit,
): void {
  const holders = [list, ...list.items];
  for (const holder of holders) {
    for (const old of holder.get("expr_form")) {
      const rivals = holders
        .flatMap((each) => each.get("tgt_type").map(({ context }) => context))
        .filter((context) => canCoexist(context, old.context));
      if (rivals.length === 0 && old.key) {
        const effect = retargeted(old.scalar?.text ?? "it says");
        const notes = effect ? [behaviourNote(old, `${label} ${effect}`)] : [];
        const made = edit.replaceText(old, old.key, "expr_form", "tgt_type");
        change(`rename expr_form to tgt_type in ${label}`, mark(made), { notes });
      } else if (covers(rivals, old.context)) {
        const whole = holder !== list && holder.children.length === 1 ? holder : old;
        change(`remove expr_form from ${label}, which has tgt_type`, mark(edit.remove(whole)));
      } else {
        refuse(
          old,
          "name-taken",
          `${label} has \`tgt_type\` in only some Jinja branches. Give the others \`tgt_type\` too, and remove \`expr_form\``,
        );
      }
    }
  }
}
