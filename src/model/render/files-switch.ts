// The community formulas' `files_switch` macro (TOFS). `files_switch(['a.conf'])` in the formula `web` lists
// `salt://web/files/<switch>/a.conf` for the minion's ID, its OS family and `default`, and Salt takes the first that exists.
import { posix } from "node:path";
import type { Expression } from "../../jinja/ast.ts";
import { ungrouped } from "../../jinja/walk.ts";
import { couldPrint } from "../../salt/intent.ts";
import { foldersOf } from "../../salt/paths.ts";
import { locationOfUrl } from "../tree/location.ts";
import { turnsOver } from "../values/collections.ts";
import { NameValue } from "../values/name-value.ts";
import { isKnown, patternOf } from "../values/text.ts";
import { onlyText, type PillarLookup, textsOf, truthOf } from "../values/value.ts";
import type { Frame, Macro } from "./frame.ts";
import type { Invocation } from "./invocation.ts";

/** One name that a call of the macro looks for. */
export interface SwitchLookup {
  readonly at: NameValue;
  /** The folders that hold the switches, in the order that they are tried. */
  readonly folders: readonly string[];
  readonly isDead: boolean;
}

type Call = Extract<Expression, { type: "Call" }>;

/** What a call of a macro looks for. Nothing, unless the macro is `files_switch`. */
export function switchLookupsOf(macro: Macro, node: Call, call: Invocation, frame: Frame): SwitchLookup[] {
  const { parameters } = macro.block;
  if (macro.name !== "files_switch" || parameters[0] !== "source_files") return [];
  const tpldir = onlyText(macro.variables.get("tpldir") ?? []) ?? posix.dirname(macro.file.path);
  const [tplroot = ""] = tpldir.split("/");
  const { pillar } = call;
  const argument = (name: string) => call.at(parameters.indexOf(name), name) ?? [];
  const setting = (preset: string, ...key: string[]): string[] => {
    const given = pillar([tplroot, "tofs", ...key]).flatMap((shape) => onlyText([shape]) ?? []);
    return [...new Set([...given, preset])];
  };
  const subpath = argument("use_subpath");
  const below =
    subpath.length > 0 && truthOf(subpath) !== false ? foldersOf(`${tpldir}/`).slice(0, -1) : [tplroot];
  const folders = setting(tplroot, "path_prefix").flatMap((prefix) =>
    below.flatMap((folder) =>
      setting("files", "dirs", "files").map((files) =>
        locationOfUrl(`${prefix}${folder.slice(tplroot.length)}/${files}`),
      ),
    ),
  );
  const lookups = textsOf(argument("lookup"), pillar).filter(isKnown);
  const names = [
    ...lookups.flatMap(({ text }) => namesInPillar([tplroot, "tofs", "source_files", text], pillar)),
    ...namesGiven(node, call, frame),
  ];
  return names.map((at) => ({ at, folders, isDead: frame.isDead }));
}

function namesGiven({ args }: Call, call: Invocation, { file: { path, template } }: Frame): NameValue[] {
  const written = args.find(({ keyword }) => !keyword || keyword === "source_files")?.value;
  if (!written) return [];
  const list = ungrouped(written);
  return turnsOver(call.at(0, "source_files") ?? [], call.pillar).map(({ value }, index) => {
    const item = list.type === "List" ? list.items[index] : undefined;
    const { start, end } = item ?? list;
    const source = template.source.slice(start, end);
    return new NameValue(
      { path, start, end, source, style: item ? "jinja" : "data" },
      [{ code: { start, end }, value }],
      call.pillar,
    );
  });
}

function namesInPillar(key: readonly string[], pillar: PillarLookup): NameValue[] {
  const lists = pillar(key).filter(({ kind }) => kind === "list");
  return turnsOver(lists, pillar).flatMap(({ value }) =>
    textsOf(value, pillar).flatMap((text) => {
      const literal = text.pieces.find((piece) => piece.literal)?.literal;
      const parts = [{ code: undefined, value: [text] }];
      return literal ? new NameValue({ ...literal, source: text.text, style: "data" }, parts, pillar) : [];
    }),
  );
}

/** Where a file stands in a lookup: `web/files/default/a/b.conf` is `a/b.conf` under the switch `default`. */
export interface SwitchPlace {
  /** Which of the lookup's folders it is in. */
  readonly rank: number;
  readonly switch: string;
  readonly name: string;
}

export function switchPlaceOf(folders: readonly string[], location: string): SwitchPlace | undefined {
  const rank = folders.findIndex((folder) => location.startsWith(`${folder}/`));
  const [chosen = "", ...name] = location.slice((folders[rank]?.length ?? 0) + 1).split("/");
  return rank < 0 || name.length === 0 ? undefined : { rank, switch: chosen, name: name.join("/") };
}

/** Whether a name that is given to the macro finds a file, or for `file.recurse` a folder above it. */
export function switchFinds(given: string, { name }: SwitchPlace): boolean {
  const pattern = patternOf({ text: locationOfUrl(given) });
  return [name, ...foldersOf(name).slice(0, -1)].some((each) => couldPrint(pattern, each));
}
