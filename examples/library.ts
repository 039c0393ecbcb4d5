import { commitPlan, openProject, parse, planRun, renderPatch } from "salt-codemod";
import { queryCalls } from "salt-codemod/transform";

const document = parse("{% if motd %}\n/etc/motd:\n  file.managed: []\n{% endif %}\n");
for (const call of queryCalls(document, { module: "file" })) console.log(call.id, call.conditions);

const project = openProject();
const steps = await project.loadSteps("add-arg", { function: "x509.*", arg: "order", value: "1" });
const plan = await planRun({ ...project, steps });
console.log(renderPatch(plan.files));
if (plan.diagnostics.every(({ severity }) => severity !== "error")) await commitPlan(plan);
