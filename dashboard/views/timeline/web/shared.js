// What the player, its remote and the alluvial chart have in common. Each is a component of its
// own, so they meet on the window. `player.py` joins each with what it imports into one module.

/** Holds `view`, the page's latest message, and `player`. */
export const board = (globalThis.tastematesTimeline ??= {});
export const PAGE_SPOKE = "tastemates-timeline-view";
export const PLAYER_CHANGED = "tastemates-timeline-player";

export const count = new Intl.NumberFormat("en-GB").format;
export const plural = (number, noun, nouns = `${noun}s`) => `${count(number)} ${number === 1 ? noun : nouns}`;
export const percent = (share) => `${Math.round(100 * share)}%`;

// A title that holds one of these could reverse the sentence around it.
const DIRECTION_CONTROLS = /[\u202a-\u202e\u2066-\u2069]/g;
export const undirected = (text) => text.replace(DIRECTION_CONTROLS, "");

/** Text reaches the page only as text nodes, never as markup. */
export function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.map((child) => (typeof child === "string" ? undirected(child) : child)));
  return node;
}

export function shortened(text, length) {
  const letters = [...text];
  return letters.length > length ? `${letters.slice(0, length - 1).join("").trimEnd()}…` : text;
}

/** Whether two boxes, each a left, top, width and height, overlap. */
export function overlap([x, y, width, height], [otherX, otherY, otherWidth, otherHeight]) {
  return x < otherX + otherWidth && otherX < x + width && y < otherY + otherHeight && otherY < y + height;
}
