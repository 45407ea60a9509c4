// Fields built from a JSON Schema. Whatever is left blank is left out, so that its default applies.

import { advice } from "../common/advice.js";
import { h } from "../common/dom.js";
import { icon, iconButton } from "../common/icons.js";
import { label } from "../common/wording.js";
import { labelled, select } from "./controls.js";

export const ROW = "#"; // the key of each item in a list
const MOST_FOLDED = 12; // any more are offered by name, and made only when they are wanted
const OWN = "One of your own…";

/**
 * @typedef {{element: HTMLElement, read: () => unknown}} Field
 * @typedef {object} Wishes
 * @property {boolean} [required]
 * @property {any} [value] What it starts with.
 * @property {Record<string, [string, string][]>} [choices] For fields of these names, the values to pick from.
 * @property {(name: string, schema: Schema) => boolean} [tucked] Which optional fields to fold away.
 */

/** The fields of an object, side by side. @param {Schema} schema @param {Wishes} [wishes] @returns {Field} */
export function fieldsOf(schema, { value, choices, tucked } = {}) {
  const parts = Object.entries(schema.properties ?? {});
  /** @type {Map<string, () => unknown>} */
  const readers = new Map();

  /** A field that is not touched gives back just what it was given, which its boxes might not hold exactly. @param {[string, Schema]} part */
  function make([name, part]) {
    const [required, given] = [schema.required?.includes(name), value?.[name]];
    const { element, read } = field(name, part, { required, value: given, choices, tucked });
    element.dataset.key = name;
    element.addEventListener("input", () => readers.set(name, read));
    readers.set(name, given === undefined && (required || part.const !== undefined) ? read : () => given);
    return element;
  }

  /** @param {[string, Schema][]} some */
  function grid(some) {
    return h(
      "div",
      { class: "fields" },
      some.map(make).sort((one, other) => rank(one) - rank(other)),
    );
  }

  /** @param {[string, Schema]} part */
  function offer(part) {
    const onclick = () => {
      const added = make(part);
      shown.append(added);
      pill.remove();
      /** @type {HTMLElement | null} */ (added.querySelector("input, select, textarea, button"))?.focus();
    };
    const pill = h(
      "button",
      { type: "button", title: advice(part[1].description ?? ""), onclick },
      label(part[0]),
    );
    return pill;
  }

  const isAway = (/** @type {[string, Schema]} */ [name, part]) =>
    !schema.required?.includes(name) &&
    tucked?.(name, part) &&
    [undefined, JSON.stringify(part.default)].includes(JSON.stringify(value?.[name]));
  const [shown, away] = [grid(parts.filter((part) => !isAway(part))), parts.filter(isAway)];
  const rest = away.length > MOST_FOLDED ? h("div", { class: "offered" }, away.map(offer)) : grid(away);
  const folded = h("details", { open: away.length === parts.length }, h("summary", {}, "More"), rest);
  // A browser cannot point at a fault in a field that is folded away.
  folded.addEventListener("invalid", () => (folded.open = true), true);
  return {
    element: h("div", { class: "stack" }, shown, away.length > 0 && folded),
    read: () =>
      Object.fromEntries(
        parts
          .map(([name]) => [name, readers.has(name) ? readers.get(name)?.() : value?.[name]])
          .filter(([, read]) => read !== undefined),
      ),
  };
}

/** What is needed comes first, then the other boxes, then ticks, and last whatever takes a whole line. @param {HTMLElement} element */
function rank(element) {
  if (element.matches(".group, :has(> textarea)")) return 3;
  if (element.matches(".ticked")) return 2;
  return element.matches(":has(> :required)") ? 0 : 1;
}

/** @param {string} name @param {Schema} schema @param {Wishes} wishes @returns {Field} */
function field(name, schema, wishes) {
  if (schema.anyOf) return union(name, schema, wishes);
  const [type] = [schema.type].flat();
  if (schema.const !== undefined) return { element: h("span", { hidden: true }), read: () => schema.const };
  if (schema.whole || schema.items?.whole) return nested(name, schema, wishes);
  if (isFreeForm(schema) || isFreeForm(schema.items ?? {}) || [schema.items?.type].flat()[0] === "array")
    return freeForm(name, schema, wishes);
  if (type === "array") {
    const values = [wishes.value ?? []].flat();
    const isPlain = ["string", "integer"].includes(`${schema.items?.type}`) && !schema.items?.enum;
    return isPlain && !values.some((each) => `${each}`.includes(","))
      ? inOneBox(name, schema, { ...wishes, value: values })
      : list(name, schema, { ...wishes, value: wishes.value && values });
  }
  if (type === "object")
    return schema.properties ? group(name, schema, wishes) : namedValues(name, schema, wishes);
  if (type === "boolean" && (schema.default === false || wishes.required))
    return checkbox(name, schema, wishes);
  const { element, read } = control(name, schema, wishes);
  return { element: labelled(label(name), element, schema.description), read };
}

/** Whether it is a table whose fields the schema does not describe. @param {Schema} schema */
function isFreeForm({ type, properties, additionalProperties }) {
  return type === "object" && !properties && additionalProperties === undefined;
}

/** Tables that may hold their own kind, such as effects. Each field is made only once it is wanted.
 * @param {string} name @param {Schema} schema @param {Wishes} wishes @returns {Field} */
function nested(name, schema, { value }) {
  const whole = schema.whole ?? schema.items?.whole ?? {};
  const { element, read } = rows(name, schema, schema.whole ? 1 : Infinity, [value ?? []].flat(), (value) =>
    fieldsOf(whole, { value, tucked: () => true }),
  );
  return { element, read: () => (schema.whole ? read()[0] : unlessEmpty(read(), {})) };
}

/** @param {string} name @param {Schema} schema @param {Wishes} wishes @returns {Field} */
function freeForm(name, { description = "" }, { value }) {
  let parsed = value;
  const box = h("textarea", { spellcheck: "false", value: value === undefined ? "" : JSON.stringify(value) });
  box.addEventListener("input", () => {
    try {
      parsed = box.value.trim() ? JSON.parse(box.value) : undefined;
      box.setCustomValidity("");
    } catch {
      box.setCustomValidity("That cannot be read. Check its brackets, quotes and commas.");
    }
  });
  return { element: labelled(label(name), box, description), read: () => parsed };
}

/** A list of words or numbers, with commas between. @param {string} name @param {Schema} schema @param {Wishes} wishes @returns {Field} */
function inOneBox(name, { description = "", items }, { value, required }) {
  const box = h("input", { required, value: value.join(", ") });
  const typed = (/** @type {string} */ each) =>
    items?.type === "integer" && /^-?\d+$/.test(each) ? Number(each) : each;
  const read = () =>
    unlessEmpty(
      box.value
        .split(",")
        .map((each) => each.trim())
        .filter(Boolean)
        .map(typed),
      { required },
    );
  return { element: labelled(label(name), box, `${description} Put commas between them.`), read };
}

/** One value, with no label. @param {string} name @param {Schema} schema @param {Wishes} wishes @returns {Field} */
function control(name, schema, { required, value, choices }) {
  const [type] = [schema.type].flat();
  const offered = choices && Object.hasOwn(choices, name) ? choices[name] : undefined;
  const values =
    offered?.map(([each]) => each) ?? schema.enum ?? (type === "boolean" ? [true, false] : undefined);
  if (values) {
    /** @type {[string, string][]} */
    const options = values.map((each, n) => [
      `${n}`,
      offered?.[n][1] ?? (typeof each === "boolean" ? (each ? "yes" : "no") : `${each}`),
    ]);
    const chosen = values.findIndex((each) => each === (value ?? schema.default));
    const element = select(
      { required },
      chosen < 0 ? [["", required ? "Choose…" : "–"], ...options] : options,
      `${chosen}`,
    );
    return { element, read: () => (element.value ? values[Number(element.value)] : undefined) };
  }
  const example = schema.default || schema.examples?.[0];
  const common = {
    required,
    placeholder:
      typeof example === "object" || !example ? null : `${schema.default ? "" : "e.g. "}${example}`,
  };
  if (type === "integer") {
    const element = h("input", {
      ...common,
      type: "number",
      min: schema.minimum,
      max: schema.maximum,
      value,
    });
    return { element, read: () => (element.value ? element.valueAsNumber : undefined) };
  }
  const element = h((schema.maxLength ?? 0) >= 2000 ? "textarea" : "input", {
    ...common,
    maxlength: schema.maxLength,
  });
  element.value = value ?? "";
  return { element, read: () => element.value.trim() || undefined };
}

/** @param {string} name @param {Schema} schema @param {Wishes} wishes @returns {Field} */
function checkbox(name, schema, { value, required }) {
  const input = h("input", { type: "checkbox", checked: value });
  const element = labelled(label(name), input, schema.description);
  return { element, read: () => input.checked || (required ? false : undefined) };
}

/** The server reads text as whichever type fits, so simple alternatives share one box.
 * @param {string} name @param {Schema} schema @param {Wishes} wishes @returns {Field} */
function union(name, { anyOf = [], ...rest }, wishes) {
  const kinds = anyOf.filter((kind) => kind.type !== "null");
  const [listed, own] = [kinds.find((kind) => kind.enum), kinds.find((kind) => kind.properties)];
  if (listed && own) return listedOrOwn(name, { ...listed, ...rest }, own, wishes);
  const richest =
    kinds.length === 1 ? kinds[0] : kinds.find((kind) => kind.type === "object" || kind.type === "array");
  const words = kinds.flatMap((kind) => kind.enum ?? []);
  const description = [rest.description, !richest && words.length && `It may be ${words.join(", ")}.`]
    .filter(Boolean)
    .join(" ");
  return field(name, { ...(richest ?? { type: "string" }), ...rest, description }, wishes);
}

/** One from a list, or the fields of one of your own. @param {string} name @param {Schema} listed @param {Schema} own @param {Wishes} wishes @returns {Field} */
function listedOrOwn(name, listed, own, { value, ...wishes }) {
  const isOwn = typeof value === "object";
  const choice = field(
    name,
    { ...listed, enum: [...(listed.enum ?? []), OWN] },
    { ...wishes, value: isOwn ? OWN : value },
  );
  const fields = fieldsOf(own, { ...wishes, tucked: undefined, value: isOwn ? value : undefined });
  const holder = h("fieldset", {}, fields.element);
  const fit = () => (holder.hidden = holder.disabled = choice.read() !== OWN);
  choice.element.addEventListener("input", fit);
  fit();
  return {
    element: h("div", { class: "stack" }, choice.element, holder),
    read: () => (holder.hidden ? choice : fields).read(),
  };
}

/** @param {string} name @param {Schema} schema @param {Wishes} wishes @returns {Field} */
function group(name, schema, wishes) {
  if (!wishes.required && schema.required?.length) {
    const given = wishes.value ? [wishes.value] : [];
    const { element, read } = rows(name, schema, 1, given, (value) => fieldsOf(schema, { ...wishes, value }));
    return { element, read: () => read()[0] };
  }
  const isLong = Object.keys(schema.properties ?? {}).length > 2 * MOST_FOLDED;
  const { element, read } = fieldsOf(schema, { ...wishes, tucked: isLong ? () => true : undefined });
  const box = boxed(name, schema, element);
  box.hidden = !Object.keys(schema.properties ?? {}).length;
  return { element: box, read: () => unlessEmpty(/** @type {object} */ (read()), wishes) };
}

/** @param {string} name @param {Schema} schema @param {Wishes} wishes @returns {Field} */
function list(name, schema, wishes) {
  const item = schema.items ?? {};
  const { element, read } = rows(
    name,
    schema,
    Infinity,
    wishes.value ?? (wishes.required ? [undefined] : []),
    (value) =>
      item.properties
        ? fieldsOf(item, { ...wishes, value })
        : item.anyOf
          ? union(name.replace(/s$/, ""), item, { ...wishes, value, required: true })
          : bare(label(name), control(name, item, { ...wishes, value, required: true })),
  );
  return { element, read: () => unlessEmpty(read(), wishes) };
}

/** A table whose keys are the user's own, such as skills. @param {string} name @param {Schema} schema @param {Wishes} wishes @returns {Field} */
function namedValues(name, schema, { value: table = {} }) {
  const kind = typeof schema.additionalProperties === "object" ? schema.additionalProperties : {};
  const given = Object.entries(table).map(([name, value]) => ({ name, value }));
  const { element, read } = rows(name, schema, Infinity, given, (value) => {
    const pair = fieldsOf(
      { properties: { name: { type: "string" }, value: kind }, required: ["name", "value"] },
      { value },
    );
    // A row of numbers has no room for labels.
    pair.element.querySelector("input")?.setAttribute("placeholder", "Name");
    return pair;
  });
  element.classList.toggle("named-numbers", kind.type === "integer");
  element.addEventListener("input", () => {
    const met = new Set();
    for (const box of element.querySelectorAll(
      ":scope > .rows > .row > * > .fields > [data-key=name] > input",
    )) {
      const input = /** @type {HTMLInputElement} */ (box);
      const key = input.value.trim().toLowerCase();
      input.setCustomValidity(
        key && met.has(key) ? `“${input.value}” is there already. Keep one of them.` : "",
      );
      met.add(key);
    }
  });
  return {
    element,
    read: () =>
      unlessEmpty(
        Object.fromEntries(read().flatMap(({ name, value }) => (name ? [[name, value ?? null]] : []))),
        {},
      ),
  };
}

/**
 * Rows that can be added and removed.
 * @param {string} name @param {Schema} schema @param {number} most @param {unknown[]} values @param {(value?: unknown) => Field} make
 */
function rows(name, schema, most, values, make) {
  /** @type {WeakMap<Element, Field>} */
  const fields = new WeakMap();
  const holder = h("div", { class: "rows" });
  const present = () => [...holder.children].flatMap((child) => fields.get(child) ?? []);

  /** @param {Element} old @param {Element} next @param {HTMLElement | null} focus */
  function swap(old, next, focus) {
    old.replaceWith(next);
    adder.hidden = present().length >= most;
    focus?.focus();
    holder.dispatchEvent(new Event("input", { bubbles: true }));
  }

  /** @param {unknown} [value] */
  function add(value) {
    const row = make(value);
    const onclick = () => {
      const { name: called = "one" } = Object(row.read());
      const putBack = () => swap(back, wrapper, wrapper.querySelector("input, select"));
      /** @type {HTMLElement} */
      const back = h(
        "button",
        { type: "button", class: "bare add", onclick: putBack },
        icon("undo"),
        `Put ${called} back`,
      );
      swap(wrapper, back, back);
    };
    const wrapper = h(
      "div",
      { class: "row", "data-key": most > 1 && ROW },
      row.element,
      iconButton("cross", `Remove from ${label(name)}`, { onclick }),
    );
    fields.set(wrapper, row);
    holder.append(wrapper);
    adder.hidden = present().length >= most;
    if (most === 1) holder.replaceChildren(wrapper); // there is no room to put another back
    return wrapper;
  }

  const onclick = () => /** @type {HTMLElement | null} */ (add().querySelector("input, select"))?.focus();
  const adder = h(
    "button",
    { type: "button", class: "add", "aria-label": `Add to ${label(name)}`, onclick },
    icon("plus"),
    "Add",
  );
  for (const value of values) add(value);
  return {
    element: boxed(name, schema, holder, adder),
    read: () => /** @type {any[]} */ (present().map((row) => row.read())),
  };
}

/** @param {string} name @param {Field} field */
function bare(name, field) {
  field.element.ariaLabel = name;
  return field;
}

/** @param {string} name @param {Schema} schema @param {...Child} content */
function boxed(name, { description }, ...content) {
  return h(
    "fieldset",
    { class: "group" },
    h("legend", {}, label(name), description && h("small", {}, advice(description))),
    content,
  );
}

/** @param {object} value @param {Wishes} wishes */
function unlessEmpty(value, { required }) {
  return required || Object.keys(value).length ? value : undefined;
}
