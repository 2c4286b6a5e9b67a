/** Builds and updates elements. Text always goes in as text, never as markup. */

/**
 * @typedef {Node | string | number | null | undefined | false} Leaf
 * @typedef {Leaf | readonly (Leaf | readonly (Leaf | readonly Leaf[])[])[]} Child
 * @typedef {Record<string, unknown>} Props
 *   Attributes. `true` sets an empty one; `false` and null leave it out (`aria-` ones are spelt out as "false").
 *   `class` may be a list with gaps, `style` is an object, `onclick` and its like are functions, and `key` tells
 *   `patch` which element this is.
 */

const SVG = "http://www.w3.org/2000/svg";
const LIVE_PROPERTIES = ["value", "checked"];

/** What was set on an element as a property, which `patch` cannot learn from its attributes.
 * @type {WeakMap<Node, Props>} */
const properties = new WeakMap();

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Props | null} [props]
 * @param {Child[]} children
 */
export function el(tag, props, ...children) {
  return fill(document.createElement(tag), props ?? {}, children);
}

/**
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Props | null} [props]
 * @param {Child[]} children
 */
export function svg(tag, props, ...children) {
  return fill(document.createElementNS(SVG, tag), props ?? {}, children);
}

/** @param {string} id */
export function byId(id) {
  const found = document.getElementById(id);
  if (!found) throw new Error(`The page has no element #${id}.`);
  return found;
}

/**
 * "1 roll" or "1,200 rolls".
 * @param {number} count
 * @param {string} noun
 */
export function counted(count, noun) {
  return `${count.toLocaleString()} ${noun}${count === 1 ? "" : "s"}`;
}

/** The value of the field on which an event happened.
 * @param {Event} event */
export function typed(event) {
  return /** @type {HTMLInputElement} */ (event.target).value;
}

/**
 * Makes `parent` hold these children while keeping the elements that are there, and with them focus, scrolling and
 * transitions. So a handler should find its element by `event.currentTarget`: the one built may be thrown away.
 * @param {Element} parent
 * @param {Child[]} children
 */
export function patch(parent, ...children) {
  patchChildren(parent, nodes(children));
}

/**
 * @template {HTMLElement | SVGElement} Built
 * @param {Built} element
 * @param {Props} props
 * @param {Child[]} children
 */
function fill(element, props, children) {
  /** @type {Props | undefined} */
  let own;
  for (const [name, value] of Object.entries(props)) {
    if (value === null || value === undefined) continue;
    if (name === "key" || name.startsWith("on") || LIVE_PROPERTIES.includes(name)) {
      own = { ...own, [name]: value };
    } else if (name === "style") {
      for (const [property, setting] of Object.entries(value)) element.style.setProperty(property, setting ?? "");
    } else if (name === "class" && Array.isArray(value)) {
      element.setAttribute(name, value.filter(Boolean).join(" "));
    } else if (value !== false || name.startsWith("aria-")) {
      element.setAttribute(name, value === true && !name.startsWith("aria-") ? "" : String(value));
    }
  }
  if (children.length) element.append(...nodes(children));
  if (own) setProperties(element, own);
  return element;
}

/**
 * @param {Element} element
 * @param {Props} own
 */
function setProperties(element, own) {
  for (const name of Object.keys(properties.get(element) ?? {})) {
    if (name.startsWith("on") && !(name in own)) Reflect.set(element, name, null);
  }
  for (const [name, value] of Object.entries(own)) {
    if (name !== "key" && Reflect.get(element, name) !== value) Reflect.set(element, name, value);
  }
  properties.set(element, own);
}

/**
 * @param {Child[]} children
 * @param {Node[]} [found]
 */
function nodes(children, found = []) {
  for (const child of children) {
    if (Array.isArray(child)) nodes(child, found);
    else if (child instanceof Node) found.push(child);
    else if (child || child === 0) found.push(document.createTextNode(String(child)));
  }
  return found;
}

/** Several times quicker than spreading `childNodes`.
 * @param {Node} parent */
function childrenOf(parent) {
  const found = [];
  for (let child = parent.firstChild; child; child = child.nextSibling) found.push(child);
  return found;
}

/** @param {Node} node */
function identity(node) {
  return `${node.nodeName} ${properties.get(node)?.key ?? ""}`;
}

/**
 * @param {Element} parent
 * @param {Node[]} wanted
 */
function patchChildren(parent, wanted) {
  // Most children stand where they stood, and need not be looked for.
  let [next, inPlace] = [parent.firstChild, 0];
  for (; next && inPlace < wanted.length && identity(next) === identity(wanted[inPlace]); next = next.nextSibling) {
    update(next, wanted[inPlace++]);
  }
  if (!next && inPlace === wanted.length) return;
  /** @type {Map<string, ChildNode[]>} */
  const spare = new Map();
  for (; next; next = next.nextSibling) {
    const alike = spare.get(identity(next));
    if (alike) alike.push(next);
    else spare.set(identity(next), [next]);
  }
  const kept = wanted.slice(inPlace).map((node) => update(spare.get(identity(node))?.shift(), node));
  for (const child of [...spare.values()].flat()) child.remove();
  next = parent.childNodes[inPlace] ?? null;
  for (const node of kept) {
    if (node === next) next = next.nextSibling;
    else parent.insertBefore(node, next);
  }
}

/**
 * @param {Node | undefined} old
 * @param {Node} fresh
 */
function update(old, fresh) {
  if (!old || old === fresh) return fresh;
  if (old instanceof HTMLElement || old instanceof SVGElement) {
    const model = /** @type {HTMLElement | SVGElement} */ (fresh);
    copyAttributes(old, model);
    if (old.firstChild || model.firstChild) patchChildren(old, childrenOf(model));
    if (properties.has(old) || properties.has(model)) setProperties(old, properties.get(model) ?? {});
  } else if (old.nodeValue !== fresh.nodeValue) {
    old.nodeValue = fresh.nodeValue;
  }
  return old;
}

/**
 * @param {HTMLElement | SVGElement} old
 * @param {HTMLElement | SVGElement} model
 */
function copyAttributes(old, model) {
  for (const name of old.getAttributeNames()) {
    // Whether a <details> is open is the reader's choice.
    if (name !== "open" && !model.hasAttribute(name)) old.removeAttribute(name);
  }
  for (const name of model.getAttributeNames()) {
    const value = model.getAttribute(name) ?? "";
    if (name === "open" || old.getAttribute(name) === value) continue;
    // The content security policy forbids setting the style attribute, but not its object.
    if (name === "style") old.style.cssText = value;
    else old.setAttribute(name, value);
  }
}
