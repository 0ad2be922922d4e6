// A small virtual DOM. It updates in place, so that focus, selection and a click survive. Strings
// only ever become text nodes or attribute values: nothing here parses HTML.

/**
 * @typedef {Record<string, any>} Props `key` tells siblings apart, and `on…` are handlers.
 * @typedef {{tag: string, props: Props, children: (View | string)[]}} View
 * @typedef {View | string | number | false | null | undefined} Leaf
 * @typedef {Leaf | (Leaf | Leaf[])[]} Child
 */

const SVG_TAGS = new Set(["svg", "path", "g", "text"]);
const PROPERTIES = /^(on[a-z]+|value|checked|muted|srcObject)$/;

/** @type {WeakMap<Node, View>} */
const drawn = new WeakMap();

/** @type {(tag: string, props?: Props, ...children: Child[]) => View} */
export function h(tag, props = {}, ...children) {
  return { tag, props, children: flatten(children) };
}

/** @type {(parent: Element, ...children: Child[]) => void} */
export function draw(parent, ...children) {
  const restoreFocus = noteFocus();
  reconcile(parent, flatten(children));
  restoreFocus();
}

/** Gives a function that, if the focus has been lost since, puts it as near as it can. */
export function noteFocus() {
  /** @type {Element[]} */
  const around = [];
  for (let at = document.activeElement; at && at !== document.body; at = at.parentElement) {
    around.push(at);
  }
  return () => {
    const nearest = around.find((each) => each.isConnected);
    if (document.activeElement !== document.body || !(nearest instanceof HTMLElement)) return;
    if (nearest.tabIndex < 0) nearest.tabIndex = -1;
    nearest.focus({ preventScroll: true });
  };
}

/**
 * Gives a function that asks for `paint` to run before the next frame, however often it is called.
 * @param {() => void} paint
 */
export function oncePerFrame(paint) {
  let isDue = false;
  return () => {
    if (isDue) return;
    isDue = true;
    requestAnimationFrame(() => {
      isDue = false;
      paint();
    });
  };
}

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * A submit handler that is given the form's values.
 * @param {(values: FormData, form: HTMLFormElement) => unknown} handle
 */
export function submitted(handle) {
  return async (/** @type {SubmitEvent} */ event) => {
    event.preventDefault();
    const form = /** @type {HTMLFormElement} */ (event.target);
    if (submitting.has(form)) return; // a double click must not do it twice
    submitting.add(form);
    try {
      await handle(new FormData(form), form);
    } finally {
      submitting.delete(form);
    }
  };
}

/** @type {WeakSet<HTMLFormElement>} */
const submitting = new WeakSet();

/** @param {Child[]} children */
function flatten(children) {
  return /** @type {Leaf[]} */ (children.flat(3))
    .filter((child) => child || child === 0)
    .map((child) => (typeof child === "object" && child ? child : String(child)));
}

/** @param {View | string | undefined} view */
function identity(view) {
  return typeof view === "object" ? `${view.tag} ${view.props.key ?? ""}` : "";
}

/** @type {(parent: Element, views: (View | string)[]) => void} */
function reconcile(parent, views) {
  /** @type {Map<string, ChildNode[]>} */
  const spare = new Map();
  for (let node = parent.firstChild; node; node = node.nextSibling) {
    const key = node instanceof Element && !drawn.has(node) ? "foreign" : identity(drawn.get(node));
    if (!spare.get(key)?.push(node)) spare.set(key, [node]);
  }
  const nodes = views.map((view) => update(spare.get(identity(view))?.shift(), view));
  for (const node of [...spare.values()].flat()) node.remove();
  let next = parent.firstChild;
  for (const node of nodes) {
    if (node === next) next = node.nextSibling;
    else parent.insertBefore(node, next);
  }
}

/** @type {(node: ChildNode | undefined, view: View | string) => ChildNode} */
function update(node, view) {
  if (typeof view === "string") {
    node ??= document.createTextNode(view);
    if (node.nodeValue !== view) node.nodeValue = view;
    return node;
  }
  const element = /** @type {Element} */ (node ?? create(view.tag));
  const before = drawn.get(element)?.props ?? {};
  if (view.children.length || element.firstChild) reconcile(element, view.children);
  for (const name in { ...before, ...view.props }) {
    if (name !== "key" && before[name] !== view.props[name]) set(element, name, view.props[name]);
  }
  drawn.set(element, view);
  return element;
}

/** @param {string} tag */
function create(tag) {
  return SVG_TAGS.has(tag)
    ? document.createElementNS("http://www.w3.org/2000/svg", tag)
    : document.createElement(tag);
}

/** @type {(element: Element, name: string, value: any) => void} */
function set(element, name, value) {
  const isAbsent = value === undefined || value === null;
  if (PROPERTIES.test(name)) Reflect.set(element, name, value ?? null);
  else if (name.startsWith("aria-") && !isAbsent) element.setAttribute(name, String(value));
  else if (isAbsent || value === false) element.removeAttribute(name);
  else element.setAttribute(name, value === true ? "" : value);
}
