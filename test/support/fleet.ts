import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { delimiter, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { python, saltBin } from "./python.ts";
import { writeFiles } from "./scratch.ts";

const LOOPBACK = "127.0.0.1";
const START_TIMEOUT = 150_000;

// Kills the program's own process group once descriptor 3 closes, which it does however the tests end.
const TETHER = '(read -r _ <&3; kill -KILL 0) >/dev/null 2>&1 & exec "$@" 3<&-';

// A worker that serves a peer's call waits on the master's own `publish`. In one pool, a few calls at once deadlock.
const WORKER_POOLS = {
  publish: { worker_count: 1, commands: ["publish"] },
  default: { worker_count: 2, commands: ["*"] },
};

async function freePorts(count) {
  const servers = Array.from({ length: count }, () => createServer().listen(0, LOOPBACK));
  await Promise.all(servers.map((server) => once(server, "listening")));
  const ports = servers.map((server) => server.address().port);
  await Promise.all(servers.map((server) => once(server.close(), "close")));
  return ports;
}

/** A real master, a minion `ca` that signs under the policy `server`, and a minion `client`, on loopback. */
export class Fleet {
  #root;
  #running = new Set();
  #daemons = new Map();

  /** Everything that Salt writes goes under `root`. */
  constructor(root) {
    this.#root = root;
  }

  /** `settings` join the master's: at least `file_roots` and `peer`. Call `stop` even if this fails. */
  async start(settings) {
    const [publishPort, returnPort] = await freePorts(2);
    const minion = {
      master: LOOPBACK,
      master_port: returnPort,
      publish_port: publishPort,
      acceptance_wait_time: 1,
    };
    this.#configure("master", "master", {
      ...settings,
      interface: LOOPBACK,
      publish_port: publishPort,
      ret_port: returnPort,
      auto_accept: true,
      worker_pools: WORKER_POOLS,
      pillar_roots: {},
    });
    this.#configure("client", "minion", minion);
    const server = { signing_private_key: this.#authority.key, signing_cert: this.#authority.certificate };
    this.#configure("ca", "minion", { ...minion, x509_signing_policies: { server } });
    this.issue([]);

    this.#startDaemon("master", "salt-master");
    this.#startDaemon("client", "salt-minion");
    await this.startCa();
    await this.#awaitMinion("client");
  }

  async startCa() {
    if (this.#daemons.has("ca")) return;
    this.#startDaemon("ca", "salt-minion");
    await this.#awaitMinion("ca");
  }

  async stopCa() {
    await this.#daemons.get("ca")?.stop();
    this.#daemons.delete("ca");
  }

  async stop() {
    await Promise.all([...this.#running].map((program) => program.stop()));
  }

  /** Writes each `{ key, certificate, daysLeft }` with the CA's signature, whether the CA is up or not. */
  issue(pairs) {
    python(new URL("fleet_pki.py", import.meta.url), { authority: this.#authority, pairs });
  }

  /** Runs `salt-call state.apply` on the client. Gives its exit status, and each state's result by its function. */
  async apply(sls, saltenv) {
    const call = ["state.apply", sls, `saltenv=${saltenv}`, "concurrent=True"];
    const { status, stdout, stderr } = await this.#spawn("client", "salt-call", ["--out=json", ...call])
      .ended;
    if (!stdout.includes("__run_num__")) throw new Error(`${sls} ran no state:\n${stdout}\n${stderr}`);
    const results = Object.entries(JSON.parse(stdout).local);
    return {
      status,
      states: Object.fromEntries(results.map(([tag, result]) => [tag.split("_|-").at(-1), result])),
    };
  }

  /** Whether one minion gets an answer to a peer `test.ping` of another. */
  async ping(from, to) {
    const { stdout } = await this.#spawn(from, "salt-call", [
      "--out=json",
      "publish.publish",
      to,
      "test.ping",
    ]).ended;
    return stdout.includes("true");
  }

  get #authority() {
    return { key: join(this.#root, "ca/ca.key"), certificate: join(this.#root, "ca/ca.crt") };
  }

  #configure(id, file, settings) {
    const root = join(this.#root, id);
    const config = {
      ...settings,
      id,
      root_dir: root,
      enable_fqdns_grains: false,
      features: { x509_v2: true },
    };
    writeFiles(root, { [`config/${file}`]: JSON.stringify(config) });
  }

  #startDaemon(id, command) {
    this.#daemons.set(id, this.#spawn(id, command, []));
  }

  async #awaitMinion(id) {
    const deadline = Date.now() + START_TIMEOUT;
    const daemons = [...this.#daemons.values()];
    while (Date.now() < deadline && daemons.every((daemon) => this.#running.has(daemon))) {
      const { status, stdout } = await this.#spawn("master", "salt", ["--out=txt", "-t2", id, "test.ping"])
        .ended;
      if (status === 0 && stdout.includes(`${id}: True`)) return;
      await sleep(1000);
    }
    await this.stop();
    const logs = await Promise.all(daemons.map(async (daemon) => (await daemon.ended).stderr));
    throw new Error(`The minion ${id} did not come up:\n${logs.join("\n")}`);
  }

  #spawn(id, command, args) {
    const child = spawn("sh", ["-c", TETHER, "sh", command, ...args], {
      detached: true,
      stdio: ["ignore", "pipe", "pipe", "pipe"],
      // A gate's own `salt-call` finds the program and the client's config through these.
      env: {
        ...process.env,
        PATH: saltBin() + delimiter + process.env.PATH,
        SALT_CONFIG_DIR: join(this.#root, id, "config"),
      },
    });
    const output = { stdout: "", stderr: "" };
    for (const stream of ["stdout", "stderr"]) {
      child[stream].setEncoding("utf8").on("data", (text) => {
        output[stream] += text;
      });
    }
    const release = () => child.stdio[3].destroy();
    child.on("exit", release);
    const ended = once(child, "close").then(([status]) => {
      this.#running.delete(program);
      return { status, ...output };
    });
    const program = {
      ended,
      stop() {
        release();
        return ended;
      },
    };
    this.#running.add(program);
    return program;
  }
}
