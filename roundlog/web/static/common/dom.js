// Making elements. A string only ever becomes a text node, so what people typed stays text.

import { give } from "./redraw.js";

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} [attributes]
 * @param {...Child} children
 */
export function h(tag, attributes = {}, ...children) {
  return furnish(document.createElement(tag), attributes, children);
}

/**
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} [attributes]
 * @param {...Child} children
 */
export function svg(tag, attributes = {}, ...children) {
  return furnish(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/** @param {Element} parent @param {...Child} children */
export function fill(parent, ...children) {
  parent.replaceChildren(...flat(children));
}

/**
 * @template {HTMLElement | SVGElement} E
 * @param {E} element @param {Attributes} attributes @param {Child[]} children
 */
function furnish(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value == null || value === false || typeof value === "function") continue;
    if (name.startsWith("--")) element.style.setProperty(name, String(value));
    else element.setAttribute(name, value === true && !name.startsWith("aria-") ? "" : String(value));
  }
  element.append(...flat(children));
  if (attributes.value != null && element.matches("select, textarea"))
    Reflect.set(element, "value", attributes.value);
  give(element, attributes);
  return element;
}

/** @param {Child[]} children @returns {(Node | string)[]} */
function flat(children) {
  return children.flatMap((child) => {
    if (Array.isArray(child)) return flat(child);
    if (child == null || child === false || child === "") return [];
    return [typeof child === "number" ? String(child) : child];
  });
}

let ids = 0;

/** An id for tying a label to its element. */
export function freshId() {
  return `e${++ids}`;
}

/** Words for a screen reader alone. @param {string} text */
export function spoken(text) {
  return h("span", { class: "spoken" }, text);
}

/** A polite live region. Each message is a new node, so that one does not cut off another. */
export function announcer() {
  const element = h("div", { class: "spoken", "aria-live": "polite" });
  /** @param {string} text */
  const say = (text) => {
    element.append(h("p", {}, text));
    if (element.children.length > 4) element.firstElementChild?.remove();
  };
  return { element, say };
}
