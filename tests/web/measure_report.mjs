/**
 * Runs in a page, and lists in words what is wrong with its text as it is drawn at a share of each animation's time:
 * what is under 12 px, leaves its figure or the screen, or prints over other text.
 */
export function faultsOfText(share) {
  for (const figure of document.querySelectorAll("figure[data-playing]")) {
    const svg = figure.querySelector("svg");
    svg.pauseAnimations();
    svg.setCurrentTime(share * figure.dataset.playing);
  }
  const faults = [];
  const screen = document.documentElement;
  if (screen.scrollWidth > screen.clientWidth) faults.push("the page scrolls sideways");

  const shown = [];
  const place = (words, box, frame) => {
    const excess =
      Math.max(frame.left - box.left, box.right - frame.right, frame.top - box.top, box.bottom - frame.bottom);
    if (excess > 1) faults.push(`"${words}" is clipped by ${excess} px`);
    for (const other of shown) {
      const across = Math.min(box.right, other.box.right) - Math.max(box.left, other.box.left);
      const up = Math.min(box.bottom, other.box.bottom) - Math.max(box.top, other.box.top);
      if (across > 1 && up > 1.5) faults.push(`"${words}" prints over "${other.words}"`);
    }
    shown.push({ box, words });
  };

  const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    const element = walker.currentNode.parentElement;
    const words = walker.currentNode.data.trim();
    const range = document.createRange();
    range.selectNode(walker.currentNode);
    const boxes = [...range.getClientRects()];
    if (words === "" || boxes.length === 0) continue;

    const matrix = element.getScreenCTM?.() ?? new DOMMatrix();
    const zoom = Math.min(Math.hypot(matrix.a, matrix.b), Math.hypot(matrix.c, matrix.d));
    const size = zoom * parseFloat(getComputedStyle(element).fontSize);
    if (size < 12) faults.push(`"${words}" has ${size} px`);
    // A table scrolls by itself.
    if (element.closest("table")) continue;

    const frame = (element.closest("svg") ?? element.closest("figure") ?? screen).getBoundingClientRect();
    for (const box of boxes) place(words, box, frame);
  }
  return faults;
}
