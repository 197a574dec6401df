// Finds and makes elements. Text is always set as text, never as markup.

/**
 * The page's element with this id.
 * @template {HTMLElement} [T=HTMLElement]
 * @param {string} id
 * @param {new () => T} [type] such as HTMLButtonElement
 * @returns {T}
 */
export function byId(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof (type ?? HTMLElement))) throw new Error(`The page has no such element as #${id}.`);
  return /** @type {T} */ (found);
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string | number>} attributes
 * @param {(Node | string)[]} children
 */
export function element(tag, attributes = {}, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
  made.append(...children);
  return made;
}

/**
 * Replaces a table's content. In an element of the class "scroll", the headings stay in view.
 * @param {HTMLElement} table
 * @param {string[]} headings
 * @param {string[][]} rows
 */
export function fillTable(table, headings, rows) {
  table.replaceChildren(element("tr", {}, ...headings.map((text) => element("th", { scope: "col" }, text))));
  for (const cells of rows) table.append(element("tr", {}, ...cells.map((text) => element("td", {}, text))));
}
