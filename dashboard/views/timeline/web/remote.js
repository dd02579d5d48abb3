// Hands the page's view to the player. It is a component of its own so that the player's large
// message stays the same from run to run, and Streamlit then sends it only once.

import { board, PAGE_SPOKE } from "./shared.js";

export default function ({ data }) {
  board.view = JSON.parse(data.json);
  dispatchEvent(new Event(PAGE_SPOKE));
}
