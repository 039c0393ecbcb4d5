export { nearestNames } from "../base/suggest.ts";
export { switchFinds, switchPlaceOf } from "../model/files-switch.ts";
export { couldName, filesInFolders } from "../model/named-files.ts";
export type { Load } from "../model/render.ts";
export { foldersOf } from "../salt/paths.ts";
