export { addSharedEntry, mergedMappings, portableEntries } from "../salt/anchors.ts";
export { Enclosure } from "../salt/enclosure.ts";
export { filesNamedBy } from "../salt/loads.ts";
export { Rosters } from "../salt/rosters.ts";
export { type Target, targetsIn } from "../salt/target.ts";
export { describePlace, readOrRefuse } from "./reading.ts";
