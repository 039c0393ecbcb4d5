// What `rewrite` and `replace` do with a file's changes: `--ensure` and `--drop-unused`.
import type { Format } from "../model/tree/formats.ts";
import type { SaltDocument } from "../salt/document.ts";
import type { TransformContext } from "../transform/transform.ts";
import { dropUnused } from "./drop-unused.ts";
import { EnsuredTag } from "./ensure.ts";
import { checkLimits, type LimitValues, limitOptions } from "./limits.ts";
import { type Proposal, preview } from "./preview.ts";

export const bulkOptions = {
  ...limitOptions,
  ensure: {
    type: "list",
    placeholder: "TAG",
    description: "A `set` or an import to put into each changed file that lacks it",
  },
  dropUnused: { type: "boolean", description: "Remove the imports and `set`s that the change leaves unread" },
} as const;

export interface BulkValues extends LimitValues {
  readonly ensure: readonly string[];
  readonly dropUnused: boolean;
}

export function checkBulkOptions(options: BulkValues): void {
  checkLimits(options);
  for (const tag of options.ensure) new EnsuredTag(tag);
}

/** Asks for the changes to one file. `document` is absent for a file that Jinja does not render. */
export function submit(
  { options, tree, change, warn, isIgnored, isUnsafe }: TransformContext<BulkValues>,
  document: SaltDocument | undefined,
  { language }: Format,
  proposals: readonly Proposal[],
): void {
  const allowed = proposals.filter(({ edits, unsafe }) => !isIgnored(edits[0]) && (isUnsafe || !unsafe));
  const [first] = allowed;
  const { index } = tree;
  if (
    first &&
    document &&
    !document.path.endsWith(".sls") &&
    index.loads.isTemplate(document.path) &&
    index.isCopied(document.path)
  )
    warn(
      first.edits[0],
      "also-copied",
      "one state renders this file and another copies it as it is. It is changed as a template, and the copy changes too",
    );
  const isAsked = options.ensure.length > 0 || options.dropUnused;
  const changed = document && isAsked && allowed.length > 0 ? preview(document, allowed) : undefined;
  const tags = changed ? options.ensure.map((tag) => new EnsuredTag(tag)) : [];
  const keyOf = ({ edits: [{ path, start }], description }: Proposal): string =>
    `${path}:${start} ${description}`;
  const ensured = changed
    ? tags.flatMap((tag) => tag.proposalFor(changed, language === "yaml", tags) ?? [])
    : [];
  for (const each of ensured)
    change(each.description, each.edits, { key: keyOf(each), supporting: true, isFreeform: true });
  const dropped =
    changed && options.dropUnused
      ? dropUnused(
          tree,
          changed,
          language === "yaml",
          tags.flatMap(({ needs }) => needs),
        )
      : [];
  for (const each of proposals)
    change(each.description, each.edits, {
      unsafe: each.unsafe,
      needs: ensured.map(keyOf),
      isFreeform: true,
      ...(dropped.length > 0 && { key: keyOf(each) }),
    });
  for (const each of dropped)
    change(each.description, each.edits, { needs: changed?.made.map(keyOf) ?? [], isFreeform: true });
}

/** A text for a description: on one line, and not too long. */
export function brief(text: string): string {
  const line = text.trim().replace(/\s+/g, " ");
  return `\`${line.length > 60 ? `${line.slice(0, 57)}...` : line}\``;
}
