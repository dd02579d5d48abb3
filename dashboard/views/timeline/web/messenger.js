// Ties the player to the page around it. A step alone goes straight into the link, and the
// server hears of it only when the visitor turns to the rest of the page.

const STILL_MS = 1000;
const IN_SIGHT_PIXELS = 150;

class Messenger {
  owed = false;

  constructor(player, signal) {
    this.player = player;
    const settle = () => this.owed && !player.timer && this.report();
    player.root.addEventListener("mouseleave", settle, { signal });
    player.root.addEventListener("focusout", (event) => player.root.contains(event.relatedTarget) || settle(), { signal });
    document.addEventListener("scroll", () => this.followed && settle(), { signal, capture: true, passive: true });
    document.addEventListener("pointerover", (event) => this.watchChart(event.target), { signal });
  }

  /** Go to a bar of the alluvial chart when it is clicked. Streamlit's `on_select` drops some clicks. */
  watchChart(target) {
    const chart = target.closest?.(".st-key-alluvial .js-plotly-plot");
    chart?.removeListener?.("plotly_click", this.jump);
    chart?.on?.("plotly_click", this.jump);
  }

  jump = ({ points: [{ customdata: [step, community] }] }) => {
    const { player } = this;
    const again = step === player.step && community === player.community;
    player.go(step);
    player.select(null, again || !(community in player.scene.names) ? null : community);
    player.refresh();
    this.report();
  };

  /** Whether enough of the page beneath the player is in sight for its charts to matter. */
  get followed() {
    return !document.fullscreenElement && this.player.root.getBoundingClientRect().bottom < innerHeight - IN_SIGHT_PIXELS;
  }

  /** Note a change of step. */
  step() {
    this.owed = true;
    clearTimeout(this.waiting);
    this.waiting = setTimeout(() => {
      if (this.followed || this.urgent) return this.report();
      const link = new URL(location.href);
      link.searchParams.set("snapshot", this.player.step);
      history.replaceState(history.state, "", link);
    }, STILL_MS);
  }

  /** Send the whole view once things have been still for `delay`. */
  report(delay = 0) {
    this.forget();
    this.urgent = true;
    this.waiting = setTimeout(() => {
      const { scene, step, item, community, marks } = this.player;
      this.urgent = false;
      this.send({ step, item: scene.ids[item] ?? "", community, marks });
    }, delay);
  }

  forget() {
    clearTimeout(this.waiting);
    this.owed = this.urgent = false;
  }
}
