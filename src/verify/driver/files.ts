import main from "./__main__.py?raw";
import deliveries from "./deliveries.py?raw";
import environment from "./environment.py?raw";
import guard from "./guard.py?raw";
import keys from "./keys.py?raw";
import minion from "./minion.py?raw";
import notes from "./notes.py?raw";
import placeholder from "./placeholder.py?raw";
import probes from "./probes.py?raw";
import pure from "./pure.py?raw";
import roots from "./roots.py?raw";

/** The source of each Python module. */
export const DRIVER = {
  __main__: main,
  deliveries,
  environment,
  guard,
  keys,
  minion,
  notes,
  placeholder,
  probes,
  pure,
  roots,
};
