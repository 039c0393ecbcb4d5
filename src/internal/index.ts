// What the built-in transforms import. The package does not export it, so using a name here promises nothing.
export { addTo } from "../base/maps.ts";
export { suggestion } from "../base/suggest.ts";
export { locator, SourceError } from "../jinja/source.ts";
export { supplies } from "../salt/custom-modules.ts";
export { allDaemonSettings } from "../salt/daemon-settings.ts";
export { default as extensions } from "../salt/data/extensions.json" with { type: "json" };
export { default as removed } from "../salt/data/removed.json" with { type: "json" };
export { default as signatures } from "../salt/data/signatures.json" with { type: "json" };
export { unknownFunction } from "../salt/functions.ts";
export { addImport } from "../salt/imports.ts";
export { type PythonUse, pythonUses } from "../salt/python.ts";
export { isRequisiteKeyword } from "../salt/references/requisites.ts";
export { renderersOf } from "../salt/renderers.ts";
export * from "../transform/index.ts";
export { unreadableNotes } from "../transform/selection.ts";
