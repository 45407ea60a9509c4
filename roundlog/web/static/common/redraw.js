// The one way that a page is kept up to date. A view is a function that makes elements from the page's state.
// After anything happens, every view is run again, and the page is patched where it differs. An element that
// stays is never replaced, so it keeps its focus, its scroll and whatever is half typed in it.

/** @typedef {HTMLElement | SVGElement} Drawn */

/** @type {WeakMap<EventTarget, Attributes>} What each element was last given, its handlers included. */
const given = new WeakMap();
/** @type {WeakMap<Node, Element>} The element that each place made by `kept` holds. */
const keeping = new WeakMap();
/** @type {Set<{element: HTMLElement, view: () => HTMLElement, shown: boolean}>} */
const views = new Set();
// A field shows these as given. One that is given none of them is left as the user has it.
const STATES = /** @type {const} */ (["value", "checked", "open"]);
const LEADS = "[data-focus]:not([inert] *)"; // so one that comes back from behind a panel counts as new

let isDue = false;
let isUsersDoing = false; // whether the redraw that is due follows a handler, and not news from elsewhere

/**
 * An element that follows its view until it leaves the page.
 * @param {() => HTMLElement} view It must always give the same kind of element.
 */
export function live(view) {
  const element = view();
  fillPlaces(element);
  views.add({ element, view, shown: false });
  redraw();
  return element;
}

/** Run every view again, soon. Handlers given to `h` do this themselves; call it for news from elsewhere. */
export function redraw() {
  if (isDue) return;
  isDue = true;
  queueMicrotask(() => {
    isDue = false;
    for (const each of views) {
      if (each.shown && !each.element.isConnected) views.delete(each);
      else update(each.element, each.view(), each.shown);
      each.shown ||= each.element.isConnected;
    }
    isUsersDoing = false;
  });
}

/** A place in a view for an element that is made once and looks after itself. @param {Element} element */
export function kept(element) {
  const place = document.createElement("kept-element");
  keeping.set(place, element);
  return place;
}

/** Note an element's attributes, and listen for those that are handlers. @param {Drawn} element @param {Attributes} attributes */
export function give(element, attributes) {
  const before = given.get(element);
  given.set(element, attributes);
  for (const name in attributes)
    if (typeof attributes[name] === "function" && !before?.[name])
      element.addEventListener(name.slice(2), handle);
}

/** @param {Event} event */
function handle(event) {
  const handler = given.get(/** @type {EventTarget} */ (event.currentTarget))?.[`on${event.type}`];
  if (typeof handler !== "function") return;
  const result = handler(event);
  isUsersDoing = true;
  redraw();
  if (result instanceof Promise) result.finally(redraw);
}

/** @param {HTMLElement} element @param {HTMLElement} wanted @param {boolean} wasShown */
function update(element, wanted, wasShown) {
  const around = [];
  for (let each = document.activeElement; each && element.contains(each); each = each.parentElement)
    around.push(/** @type {HTMLElement} */ (each));
  const leads = new Set(wasShown ? element.querySelectorAll(LEADS) : []);
  patch(element, wanted);
  fillPlaces(element);
  /** @type {NodeListOf<HTMLElement>} */
  const leadsNow = element.querySelectorAll(LEADS);
  keepFocus(
    around,
    [...leadsNow].find((each) => !leads.has(each) && each.offsetParent),
  );
}

/**
 * A new element with `data-focus` takes the focus, unless someone is typing, or news brought it while they are
 * busy in another section. If the focused element has gone, the nearest one around it that can takes the focus.
 * @param {HTMLElement[]} around The focused element before the patch, and then its ancestors.
 * @param {HTMLElement} [lead]
 */
function keepFocus(around, lead) {
  const now = document.activeElement;
  const isTyping = now?.matches("textarea, select, input:not([type=radio], [type=checkbox])");
  const isElsewhere = !isUsersDoing && now?.closest("section")?.contains(lead ?? null) === false;
  if (lead && !isTyping && !isElsewhere) {
    lead.focus({ preventScroll: true });
    lead.closest("form")?.scrollIntoView({ block: "nearest" });
  } else if (now === document.body)
    around
      .find((each, n) => each.isConnected && (!n || each.hasAttribute("tabindex")))
      ?.focus({ preventScroll: true });
}

/** @param {Node} node @param {Node} wanted */
function patch(node, wanted) {
  const held = keeping.get(wanted);
  if (held) return void keeping.set(node, held);
  if (node instanceof Text)
    return void (node.data === wanted.nodeValue || (node.data = `${wanted.nodeValue}`));
  const [element, likeness] = /** @type {Drawn[]} */ ([node, wanted]);
  if (element.isEqualNode(likeness)) {
    // Most of a page is as it was, and the browser can tell that far sooner than a patch could.
    const [inner, likenesses] = [element.querySelectorAll("*"), likeness.querySelectorAll("*")];
    inner.forEach((each, n) => takeOver(each, likenesses[n]));
    return takeOver(element, likeness);
  }
  patchAttributes(element, likeness);
  patchChildren(node, [...wanted.childNodes]);
  takeOver(node, wanted);
}

/** Give an element the handlers and the state that were given to its likeness. @param {Node} node @param {Node} wanted */
function takeOver(node, wanted) {
  const attributes = given.get(wanted);
  if (!attributes) return;
  give(/** @type {Drawn} */ (node), attributes);
  for (const state of STATES) {
    if (attributes[state] == null) continue;
    const value = state === "value" ? String(attributes[state]) : Boolean(attributes[state]);
    if (Reflect.get(node, state) !== value) Reflect.set(node, state, value);
  }
}

/** @param {Drawn} element @param {Drawn} wanted */
function patchAttributes(element, wanted) {
  for (const name of element.getAttributeNames())
    if (name !== "open" && !wanted.hasAttribute(name)) element.removeAttribute(name);
  for (const { name, value } of wanted.attributes) {
    if (element.getAttribute(name) === value) continue;
    // The content policy forbids setting `style` as an attribute.
    if (name === "style") element.style.cssText = wanted.style.cssText;
    else element.setAttribute(name, value);
  }
}

/** Children are matched by tag and `data-key`, and otherwise in order. @param {Node} parent @param {Node[]} wanted */
function patchChildren(parent, wanted) {
  /** @type {Map<string, ChildNode[]>} */
  const spare = new Map();
  for (const child of parent.childNodes) {
    const kind = kindOf(child);
    spare.get(kind)?.push(child) ?? spare.set(kind, [child]);
  }
  const children = wanted.map((each) => {
    const match = spare.get(kindOf(each))?.shift();
    if (match) patch(match, each);
    return match ?? each;
  });
  for (const unwanted of spare.values()) for (const child of unwanted) child.remove();
  let next = parent.firstChild;
  for (const child of children) {
    if (child === next) next = next.nextSibling;
    else parent.insertBefore(child, next);
  }
}

/** @param {Node} node */
function kindOf(node) {
  return node instanceof Element ? `${node.nodeName} ${node.getAttribute("data-key")}` : node.nodeName;
}

/** @param {Element} within */
function fillPlaces(within) {
  for (const place of within.querySelectorAll("kept-element")) {
    const element = keeping.get(place);
    if (element && element.parentNode !== place) place.replaceChildren(element);
  }
}
