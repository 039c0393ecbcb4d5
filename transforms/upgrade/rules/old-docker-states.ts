import { defineTransform, labelOf, prefilter, supplies } from "salt-codemod/internal";

const SUCCESSORS = new Map([
  ["running", "docker_container.running"],
  ["stopped", "docker_container.stopped"],
  ["absent", "docker_container.absent"],
  ["image_present", "docker_image.present"],
  ["image_absent", "docker_image.absent"],
  ["network_present", "docker_network.present"],
  ["network_absent", "docker_network.absent"],
  ["volume_present", "docker_volume.present"],
  ["volume_absent", "docker_volume.absent"],
]);

export default defineTransform({
  name: "old-docker-states",
  summary: "Report the Docker states that were split up in 2017.7",
  description:
    "The `docker`, `dockerng` and `moby` states went in 2019.2. This rule names the state that took the " +
    "place of each. On 3008 those need a Salt extension too.",
  limits: [
    "It only reports. Before 2017.7, `docker` was another module with other arguments, and a file does not say which it was written for.",
  ],
  since: "2019.2",
  select: { function: "{docker,dockerng,moby}.*" },
  prefilter: prefilter.call("docker", "dockerng", "moby"),
  file(document, { tree, warn }) {
    for (const call of document.selected) {
      if (supplies(tree, "states", call.module)) continue;
      const successor = SUCCESSORS.get(call.function.slice(call.module.length + 1));
      const advice = successor
        ? `Use \`${successor}\`, check its arguments, and change the requisites and \`extend\`s that say \`${call.module}\``
        : "Rewrite it with the `docker_container`, `docker_image`, `docker_network` or `docker_volume` states";
      warn(call, "removed-state", `${labelOf(call)} left Salt in 2019.2. ${advice}`);
    }
  },
});
