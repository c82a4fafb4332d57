// Draws the API's OpenAPI description.

const main = document.querySelector("main");

/** @returns {HTMLElement} */
function element(/** @type {string} */ tag, /** @type {object} */ properties, /** @type {(Node|string)[]} */ ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** The descriptions are Rust's doc comments, with code between backticks. @returns {(Node|string)[]} */
function prose(/** @type {string} */ text = "") {
  const parts = text.replace(/\[(`[^`]*`)\]/g, "$1").split("`");
  return parts.map((part, index) => (index % 2 ? element("code", {}, part) : part));
}

/** @returns {(Node|string)[]} */
function typeOf(/** @type {object} */ schema = {}) {
  const name = schema.$ref?.split("/").pop();
  if (name) return [element("a", { href: `#${name}` }, name)];
  if (schema.items) return ["array of ", ...typeOf(schema.items)];
  const choices = schema.oneOf?.map(typeOf) ?? (schema.enum ?? [schema.type ?? "object"].flat()).map((it) => [it]);
  return choices.flatMap((choice, index) => (index ? [" | ", ...choice] : choice));
}

/** @returns {HTMLElement} */
function table(/** @type {[string, object, string?][]} */ rows) {
  const cells = ([name, schema, text]) => [[element("code", {}, name)], typeOf(schema), prose(text)];
  return element("table", {}, ...rows.map((row) => element("tr", {}, ...cells(row).map((it) => element("td", {}, ...it)))));
}

/** @returns {HTMLElement} */
function operation(/** @type {string} */ path, /** @type {string} */ method, /** @type {object} */ about) {
  const body = (label, { content = {}, description } = {}) =>
    Object.entries(content).map(([kind, { schema }]) => [label, schema, description || kind]);
  const answers = Object.entries(about.responses).flatMap(([status, answer]) =>
    answer.content ? body(`→ ${status}`, answer) : [[`→ ${status}`, { type: "no body" }, answer.description]]);
  const parameters = (about.parameters ?? []).map((it) => [`${it.name} (${it.in})`, it.schema, it.description]);
  const title = element("summary", {}, element("code", {}, `${method.toUpperCase()} ${path}`), ...prose(about.summary));
  const rows = table([...parameters, ...body("body", about.requestBody), ...answers]);
  return element("details", { className: "card" }, title, element("p", {}, ...prose(about.description)), rows);
}

/** @returns {HTMLElement} */
function definition(/** @type {string} */ name, /** @type {object} */ schema) {
  const fields = ({ properties = {} }) =>
    table(Object.entries(properties).map(([field, it]) => [field, it, it.description ?? it.oneOf?.at(-1).description]));
  const shapes = schema.properties ? [schema] : (schema.oneOf ?? []);
  const contents = shapes.length ? shapes.map(fields) : [element("p", {}, ...typeOf(schema))];
  const heading = [element("h3", {}, name), element("p", {}, ...prose(schema.description))];
  return element("section", { className: "card", id: name }, ...heading, ...contents);
}

try {
  const { paths, components } = await (await fetch("/api/v1/openapi.json")).json();
  const operations = Object.entries(paths).flatMap(([path, item]) => Object.entries(item).map((it) => [path, ...it]));
  for (const [tag, group] of Map.groupBy(operations, ([, , about]) => about.tags[0])) {
    main.append(element("h2", { className: "caption" }, tag), ...group.map((it) => operation(...it)));
  }
  const definitions = Object.entries(components.schemas).map((it) => definition(...it));
  main.append(element("h2", { className: "caption" }, "Bodies"), ...definitions);
} catch (error) {
  main.append(element("p", { className: "alert" }, `The description could not be loaded: ${error.message}`));
}
