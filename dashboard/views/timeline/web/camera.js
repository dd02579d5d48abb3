// Maps the layout onto the stage, and follows drags, pinches and the wheel.

const MAX_ZOOM = 24;
const MAX_STRETCH = 1.9;
const MARGIN_PIXELS = 16;
const DRAG_PIXELS = 5;

export class Camera {
  bounds = [0, 0, 1, 1];
  width = 0;
  height = 0;
  zoom = 1;
  left = 0;
  top = 0;

  /** On an upright stage the layout lies on its side. */
  get upright() {
    return this.height > 1.1 * this.width;
  }

  /** Pixels for each unit of the layout, along it and across it, if it is to fill the stage. */
  get fit() {
    const [left, top, right, bottom] = this.bounds;
    const sides = this.upright ? [this.height, this.width] : [this.width, this.height];
    const room = sides.map((side) => Math.max(side - 2 * MARGIN_PIXELS, 1) * this.zoom);
    return [room[0] / (right - left), room[1] / (bottom - top)];
  }

  /** Pixels for each unit of the layout within a community. */
  get scale() {
    return Math.min(...this.fit);
  }

  /**
   * A function from a community's disc, and a place in it, to a point of the stage.
   * The discs move apart to fill a stage of any shape, and each stays round.
   */
  get projection() {
    const { scale, upright, zoom, bounds } = this;
    const apart = this.fit.map((fit) => Math.min(fit, MAX_STRETCH * scale));
    const [left, top] = [(this.width * zoom) / 2 - this.left, (this.height * zoom) / 2 - this.top];
    return (disc, x = disc[0], y = disc[1]) => {
      const along = (disc[0] - (bounds[0] + bounds[2]) / 2) * apart[0] + (x - disc[0]) * scale;
      const across = (disc[1] - (bounds[1] + bounds[3]) / 2) * apart[1] + (y - disc[1]) * scale;
      return upright ? [left + across, top + along] : [left + along, top + across];
    };
  }

  resize(width, height) {
    if (width === this.width && height === this.height) return;
    this.fly(1);
    this.left *= width / (this.width || width || 1);
    this.top *= height / (this.height || height || 1);
    Object.assign(this, { width, height });
  }

  /** Move by some pixels, never so far that the network leaves the stage. */
  pan(right, down) {
    const slack = Math.min(this.zoom - 1, 0.4);
    const within = (offset, side) => Math.min(Math.max(offset, -slack * side), side * (this.zoom - 1 + slack));
    this.left = within(this.left - right, this.width);
    this.top = within(this.top - down, this.height);
    this.flight = null;
  }

  /** Zoom while the point (x, y) of the stage stays where it is. */
  zoomBy(factor, x = this.width / 2, y = this.height / 2) {
    const zoom = Math.min(Math.max(this.zoom * factor, 1), MAX_ZOOM);
    const growth = zoom / this.zoom - 1;
    this.zoom = zoom;
    this.pan(-(x + this.left) * growth, -(y + this.top) * growth);
  }

  /** Set off for a zoom, with a disc in the middle if one is given. `fly` gets there. */
  aim(zoom, disc) {
    const goal = Object.assign(new Camera(), this);
    goal.zoomBy(zoom / this.zoom);
    if (disc) {
      const [x, y] = goal.projection(disc);
      goal.pan(this.width / 2 - x, this.height / 2 - y);
    }
    this.flight = ["zoom", "left", "top"].map((key) => [key, this[key], goal[key]]);
  }

  /** The zoom at which a disc takes up most of the stage. */
  zoomFor(disc) {
    const wanted = (0.36 * Math.min(this.width, this.height)) / ((disc[2] * this.scale) / this.zoom);
    return Math.min(wanted, 5);
  }

  /** Be `share` of the way to where the camera was aimed. */
  fly(share) {
    for (const [key, from, to] of this.flight ?? []) this[key] = from * (1 - share) + to * share;
    if (share === 1) this.flight = null;
  }

  /** Listen on the canvas. The plain wheel is left to the page unless `ownsWheel()`. */
  follow(canvas, { moved, hovered, clicked, ownsWheel }) {
    const pointers = new Map();
    let travelled = 0;
    const at = (event) => [event.offsetX, event.offsetY];
    const spread = () => {
      const [a, b] = pointers.values();
      return Math.hypot(a[0] - b[0], a[1] - b[1]) || 1;
    };
    canvas.onpointerdown = (event) => {
      if (!pointers.size) travelled = 0;
      pointers.set(event.pointerId, at(event));
      canvas.setPointerCapture(event.pointerId);
    };
    canvas.onpointermove = (event) => {
      const before = pointers.get(event.pointerId);
      if (!before) return hovered(...at(event));
      const [right, down] = [event.offsetX - before[0], event.offsetY - before[1]];
      const pinch = pointers.size === 2 && spread();
      pointers.set(event.pointerId, at(event));
      travelled += Math.hypot(right, down);
      if (pinch) this.zoomBy(spread() / pinch, ...at(event));
      this.pan(right / pointers.size, down / pointers.size);
      moved();
    };
    canvas.onpointerup = (event) => {
      const pressed = pointers.delete(event.pointerId);
      if (pressed && !pointers.size && travelled < DRAG_PIXELS) clicked(...at(event));
    };
    canvas.onpointercancel = (event) => pointers.delete(event.pointerId);
    canvas.onpointerleave = () => hovered(-Infinity, -Infinity);
    canvas.onwheel = (event) => {
      if (!event.ctrlKey && !event.metaKey && !ownsWheel()) return;
      event.preventDefault();
      this.zoomBy(Math.exp(-Math.max(-60, Math.min(60, event.deltaY)) / 200), ...at(event));
      moved();
    };
  }
}
