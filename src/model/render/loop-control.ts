// What is left of a turn of a loop after a `break` or `continue`. It is still run, as a dead branch is, for its references.

import type { Branch, Tag } from "../../jinja/ast.ts";
import { alternatives } from "./fork.ts";
import type { Frame } from "./frame.ts";

export function afterJump({ name }: Tag, frame: Frame): Frame {
  if (frame.isDead) return frame;
  if (name === "break") frame.breaks?.push(frame.context);
  return { ...frame, isDead: true };
}

/** After an `if` that may jump. `ends` has the frame at the end of each arm that may be taken. */
export function afterArms(branch: Branch, ends: readonly Frame[], frame: Frame): Frame {
  const [only, other] = ends.filter(({ isDead }) => !isDead);
  if (!only) return { ...frame, isDead: true };
  const [context = only.context] = other ? alternatives(branch, frame.context, 2) : [];
  return { ...frame, context };
}
