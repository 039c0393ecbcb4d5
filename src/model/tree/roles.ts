import { posix } from "node:path";
import { memoized } from "../../base/maps.ts";
import { cannotBeState } from "../../salt/calls.ts";
import { isPrinted, type SaltDocument } from "../../salt/document.ts";
import { searchableText, unlessBroken } from "../../salt/files.ts";
import { callsEverydayModule, callsKnownModule } from "../../salt/modules.ts";
import { looksLikeJinja } from "../../salt/paths.ts";
import { renderersOf } from "../../salt/renderers.ts";
import type { SaltTree } from "./tree.ts";

/**
 * `data`: an SLS file that holds no states. `template`: Jinja under another extension.
 * `other`: an SLS file whose renderers do not end in YAML, or any other file.
 */
export type Role = "state" | "pillar" | "top" | "data" | "template" | "other";

/** Tells what each file of a tree is for. */
export class Roles {
  readonly #tree: SaltTree;

  constructor(tree: SaltTree) {
    this.#tree = tree;
  }

  isImportedByStates(path: string): boolean {
    return (
      !path.endsWith(".sls") && this.#tree.index.prefilters.mayBeImported(path) && this.#isImported(path)
    );
  }

  readonly #isImported = memoized((path: string) =>
    this.#tree.index.loads.isLoadedBy(
      path,
      ({ entry, trace }) =>
        !entry.isPillar &&
        trace.loads.some(({ tag, files }) => !tag.startsWith("import_") && files.includes(path)),
    ),
  );

  readonly roleOf = memoized((path: string) => this.#findRole(path));

  #findRole(path: string): Role {
    if (!path.endsWith(".sls"))
      return looksLikeJinja(path) || this.isImportedByStates(path) ? "template" : "other";
    if (posix.basename(path) === "top.sls") return "top";
    const source = searchableText(this.#tree, path);
    if (!renderersOf(source).yaml) return "other";
    if (this.#tree.pillarRootOf(path) !== undefined) return "pillar";
    if (path.includes("pillar") && !callsEverydayModule(source)) return "pillar";
    return this.#isData(path) ? "data" : "state";
  }

  #isData(path: string): boolean {
    if (callsKnownModule(searchableText(this.#tree, path))) return false;
    const holdsData = (document: SaltDocument): boolean =>
      // The blocks of a child may be any part of its parent's states.
      !document.template.tags.some(({ name }) => name === "extends") &&
      document.outline.bodies.filter(isPrinted).some((body) => document.roots(body).some(cannotBeState)) &&
      !document.calls.some((call) => callsKnownModule(` ${call.function}:`));
    const tree = this.#tree;
    if (!path.endsWith(".sls")) return tree.tryDocument(path, holdsData) ?? false;
    // Its loader's settings cannot be asked for, since finding that loader takes the roles.
    return unlessBroken(() => holdsData(tree.parse(path, tree.templatingOfEntry(path, "sls")))) ?? false;
  }

  holdsStates(path: string): boolean {
    if (path.endsWith(".sls")) return this.roleOf(path) === "state";
    // The last question is the one that takes renders.
    return (
      this.#tree.pillarRootOf(path) === undefined &&
      this.#tree.index.prefilters.mayBeImported(path) &&
      !this.#isData(path) &&
      this.#isImported(path)
    );
  }
}
