// A page's state in its address, after the #. A browser sends that part to no server.

import { element } from "./dom.js";

/** Its message is for the user. */
export class DamagedLink extends Error {
  /** @param {string} reason a clause, such as "it is cut short" */
  constructor(reason) {
    super(`This link is damaged: ${reason}.`);
  }
}

/** The address, and the notice for a damaged one. */
export class Address {
  #notice;
  #timer = 0;
  /** What is about to be written. @type {string | undefined} */
  #pending;

  /**
   * @param {HTMLElement} notice an empty element, where `complain` writes
   * @param {() => void} onOpen called when the user opens another link in the same tab
   */
  constructor(notice, onOpen) {
    this.#notice = notice;
    notice.classList.add("notice");
    notice.setAttribute("role", "alert");
    addEventListener("hashchange", () => {
      this.#pending = undefined;
      this.dismiss();
      onOpen();
    });
  }

  /** The text after the #. */
  get fragment() {
    return location.hash.slice(1);
  }

  /**
   * Replaces the fragment once the changes have come to rest, since browsers limit how often that may be done.
   * @param {string} fragment
   */
  write(fragment) {
    const { hash } = location;
    this.#pending = fragment;
    clearTimeout(this.#timer);
    this.#timer = window.setTimeout(() => {
      if (location.hash === hash && this.#pending !== undefined) history.replaceState(null, "", `#${this.#pending}`);
    }, 150);
  }

  /**
   * @param {DamagedLink} damage
   * @param {(Node | string)[]} remedy what the page shows instead, and what the user can do
   */
  complain(damage, ...remedy) {
    this.#notice.replaceChildren(element("strong", {}, damage.message), " ", ...remedy);
  }

  dismiss() {
    this.#notice.replaceChildren();
  }
}

/**
 * Makes a button copy a link to this page. Where the browser forbids that, the link is shown to be copied by hand.
 * @param {HTMLButtonElement} button
 * @param {() => string | Promise<string>} fragment
 */
export function copyLinkOnClick(button, fragment) {
  const label = button.textContent;
  button.addEventListener("click", async () => {
    const link = new URL(`#${await fragment()}`, location.href).href;
    try {
      await navigator.clipboard.writeText(link);
      button.style.minWidth = `${button.offsetWidth}px`;
      button.textContent = "Copied";
      setTimeout(() => { button.textContent = label; }, 1500);
    } catch {
      prompt("Copy this link:", link);
    }
  });
}

/**
 * A text as gzip in base64url. The checksum and the length at its end show any cut or change.
 * @param {string} text
 */
export async function packText(text) {
  const stream = new Blob([text]).stream().pipeThrough(new CompressionStream("gzip"));
  const bytes = new Uint8Array(await new Response(stream).arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

/**
 * The inverse of packText.
 * @param {string} packed
 * @param {number} longest the most characters that the text may have
 * @throws {DamagedLink}
 */
export async function unpackText(packed, longest) {
  const stray = packed.match(/[^\w-]/u);
  if (stray) throw new DamagedLink(`“${stray[0]}” does not belong in it`);
  let text = "";
  try {
    const bytes = Uint8Array.from(atob(packed.replaceAll("-", "+").replaceAll("_", "/")), (c) => c.charCodeAt(0));
    const reader = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))
      .pipeThrough(new TextDecoderStream("utf-8", { fatal: true })).getReader();
    for (let part; text.length <= longest && !(part = await reader.read()).done;) text += part.value;
  } catch {
    throw new DamagedLink("it is cut short, or a part of it has changed");
  }
  if (text.length > longest) throw new DamagedLink(`its text is longer than ${longest} characters`);
  return text;
}
