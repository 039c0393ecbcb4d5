/**
 * The literal parts of a text that Jinja prints, in order: anything may stand between two of them.
 * `web-{{ n }}` is `["web-", ""]`, and a text without Jinja has one part.
 */
export type Pattern = readonly string[];

/** What an edit means to do to the compiled states. `verify` accepts no difference that none explains. */
export type Intent =
  /** These arguments of a call may be added, changed or removed. */
  | {
      readonly kind: "arguments";
      readonly id: Pattern;
      readonly function: string;
      readonly names: readonly string[];
    }
  | { readonly kind: "function"; readonly id: Pattern; readonly from: string; readonly to: string }
  /** The states under an ID, or just its `module`, may appear, vanish or differ in any way. */
  | { readonly kind: "state"; readonly id: Pattern; readonly module?: string }
  | {
      readonly kind: "rename-id";
      readonly from: string;
      readonly to: string;
      readonly paths: readonly string[];
    }
  /** A state goes to the SLS `to`, as it is. `paths` are its old file and its new one. */
  | {
      readonly kind: "move-state";
      readonly id: Pattern;
      readonly module: string;
      readonly to: string;
      readonly paths: readonly [from: string, to: string];
    }
  /** An SLS name, and every name below it if `folder`. */
  | {
      readonly kind: "move-sls";
      readonly from: string;
      readonly to: string;
      readonly folder: boolean;
      readonly pillar: boolean;
    }
  /** A served file, or a folder with all that is in it, as `salt://` names it. */
  | { readonly kind: "move-file"; readonly from: string; readonly to: string }
  /** What pillar, or the grains, hold under a key goes to another. `*` stands for a level. */
  | {
      readonly kind: "rename-key";
      readonly from: readonly string[];
      readonly to: readonly string[];
      readonly grain: boolean;
    }
  /** A key of `context` and `defaults`, along with the variable that it gives to a template. */
  | { readonly kind: "rename-var"; readonly from: string; readonly to: string }
  /** Wherever Salt compiles the text `from`, it may now have `to`. */
  | { readonly kind: "replace"; readonly from: string; readonly to: string }
  /** The states and templates that read this file may differ in any way. */
  | { readonly kind: "file"; readonly path: string }
  /** The pillar under a key such as `a:b` may differ. */
  | { readonly kind: "pillar"; readonly key: string };

/** Whether a pattern could print `text`. */
export function couldPrint(pattern: Pattern, text: string): boolean {
  const [head = "", ...rest] = pattern;
  const tail = rest.pop();
  if (tail === undefined) return head === text;
  if (!text.startsWith(head)) return false;
  let at = head.length;
  for (const part of rest) {
    at = text.indexOf(part, at);
    if (at < 0) return false;
    at += part.length;
  }
  return text.length - tail.length >= at && text.endsWith(tail);
}
