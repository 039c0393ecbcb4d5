// Scripts that survey and change the tree in programs.test.ts, and that run fixtures.
import type {
  CommitOptions,
  Diagnostic,
  FileChange,
  FileStore,
  FoundCall,
  InspectedFile,
  JsonReport,
  Plan,
  PlannedFile,
  PlannedStep,
  PlanOptions,
  Project,
  ProposedChange,
  Reviewer,
  Selector,
  Severity,
  Step,
  SurveySettings,
  Transform,
  TreeOptions,
  Undone,
  UndoOptions,
} from "salt-codemod";
import {
  builtIn,
  commitPlan,
  findCalls,
  inspectFiles,
  jsonReport,
  openProject,
  openTree,
  parse,
  planRun,
  renderPatch,
  SourceError,
  UsageError,
  undo,
  WriteError,
} from "salt-codemod";
import { checkFixture, findFixtures } from "salt-codemod/testing";
import type { SaltDocument } from "salt-codemod/transform";

const WEB = "salt/web/init.sls";
const thrown = (attempt: () => unknown) =>
  new Promise((resolve) => resolve(attempt())).catch((error) => error);

export async function survey(cwd: string, { same, like, only, defined }: Checks): Promise<void> {
  const options: TreeOptions = { cwd, paths: ["salt"], root: cwd, exclude: ["roster"], gitignore: false };
  const store: FileStore = openTree(options);
  same([store.root, store.paths.includes("roster"), store.links.size], [cwd, true, 0]);
  same([store.isTarget(WEB), store.isTarget("etc/master")], [true, false]);
  same([store.protection(WEB), typeof store.protection("roster")], [undefined, "string"]);
  const settings: SurveySettings = { store, stateRoots: ["salt"], pillarRoots: ["pillar"], jinja: {} };
  const selector: Selector = { function: "file.*", where: { template: "jinja" } };
  const call: FoundCall = only((await findCalls(settings, selector)).calls);
  like(call, { path: WEB, id: "conf", function: "file.managed", line: 5, extend: false, conditions: [] });
  like(call.args[0], { name: "name", value: "/etc/nginx.conf", line: 6, conditions: [] });
  const file: InspectedFile = defined(inspectFiles(settings).files.find(({ path }) => path === WEB));
  same([file.role, file.sls, file.keys, file.calls[1]], ["state", "web", ["nginx", "conf", "motd"], call]);

  const broken = await thrown((): SaltDocument => parse("a: 1\n{% if x %}"));
  same(broken instanceof SourceError && [broken.offset, typeof broken.code], [5, "string"]);
  same((await thrown(() => builtIn("absent"))) instanceof UsageError, true);
}

export async function change(cwd: string, { same, like, only }: Checks): Promise<void> {
  const project: Project = openProject({ cwd, paths: [WEB] });
  const transform: Transform = await builtIn("add-arg");
  const user = { function: "file.*", arg: "user" };
  const first: Step = { transform, options: { ...user, value: "www" }, summary: "Own it" };
  const rest = await project.loadSteps("rename-arg", { ...user, to: "group" });
  const review: Reviewer = async ({ transform }: ProposedChange, index) =>
    transform !== "add-arg" || index === 1;
  const inRange = new Set<boolean>();
  const onProgress = (done: number, total: number) => inRange.add(done <= total);
  const options: PlanOptions = { ...project, steps: [first, ...rest], unsafe: false, review, onProgress };
  const plan: Plan = await planRun(options);
  const before = project.store.read(WEB);
  const file: PlannedFile = only(plan.files);
  same([plan.root, plan.scanned, [...inRange]], [cwd, 1, [true]]);
  same([file.path, file.kind, file.before, file.after], [WEB, "edit", before, `${before}    - group: www\n`]);
  const steps: readonly PlannedStep[] = plan.steps;
  like(steps, [
    { summary: "Own it", files: [{ after: `${before}    - user: www\n` }] },
    { transform: "rename-arg" },
  ]);
  const changes: readonly FileChange[] = file.changes;
  like(changes, [{ transform: "add-arg" }, { transform: "rename-arg" }]);
  const severities: Severity[] = plan.diagnostics.map(({ severity }: Diagnostic) => severity);
  same(severities, []);
  const patch: string = renderPatch(plan.files);
  same(patch.match(/^[-+].*/gm), [`--- a/${WEB}`, `+++ b/${WEB}`, "+    - group: www"]);
  const report: JsonReport = jsonReport(plan, false);
  like(report, { version: 1, root: cwd, written: false, summary: { scanned: 1, changed: 1, refused: 0 } });
  like([report.files, report.diagnostics], [[{ path: WEB, kind: "edit", changes, patch }], []]);

  const onDisk = () => openTree({ cwd, paths: ["."] }).read(WEB);
  const commit: CommitOptions = { signal: new AbortController().signal };
  await commitPlan(plan, commit);
  same([(await thrown(() => commitPlan(plan))) instanceof WriteError, onDisk()], [true, file.after]);
  const keep: UndoOptions = { keepEdited: true };
  const undone: Undone | undefined = await undo(cwd, keep);
  like(undone, { transforms: ["add-arg", "rename-arg"], restored: [WEB], kept: [] });
  same([onDisk(), await undo(cwd)], [before, undefined]);
}

/** `folder` has one case, which lacks its `after/`. */
export async function fixtures(folder: string, transform: Transform | string, { same, only }: Checks) {
  const { name, path } = only(findFixtures(folder));
  same([name, (await thrown(() => checkFixture(transform, path))) instanceof Error], ["one", true]);
  await checkFixture(transform, path, { update: true });
  await checkFixture(transform, path);
}
