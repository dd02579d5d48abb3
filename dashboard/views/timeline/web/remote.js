// Hands the page's view to the player. It is a component of its own so that the player's large
// message stays the same from run to run, and Streamlit then sends it only once.

export default function ({ data }) {
  globalThis.tastematesTimelineView = data;
  dispatchEvent(new Event("tastemates-timeline-view"));
}
