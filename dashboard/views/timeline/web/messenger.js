// Tells the server what the player shows, so that the link, the exports and the rest of the page
// keep up. The picture itself never waits for an answer.

/** A run of steps, as in dragging the slider, is reported once. */
export const STILL_MS = 200;

export class Messenger {
  constructor(player, signal) {
    this.player = player;
    // Whoever turns to the rest of the page must not find it a step behind.
    player.root.addEventListener("mouseleave", () => this.waiting && this.report(), { signal });
  }

  /** Send the whole view once things have been still for `delay`. `details` asks to see those. */
  report(delay = 0, details = false) {
    this.forget();
    this.waiting = setTimeout(() => {
      const { scene, step, beside, item, community, marks } = this.player;
      this.waiting = null;
      this.send({ step, beside, item: scene.ids[item] ?? "", community, marks, details });
    }, delay);
  }

  forget() {
    clearTimeout(this.waiting);
    this.waiting = null;
  }
}
