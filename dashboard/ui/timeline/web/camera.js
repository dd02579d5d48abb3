// Maps the layout onto the stage, and follows drags, pinches and the wheel.

const MAX_ZOOM = 24;
const DRAG_PIXELS = 5;

class Camera {
  layout = [1, 1];
  width = 0;
  height = 0;
  zoom = 1;
  left = 0;
  top = 0;

  /** On an upright stage the layout lies on its side. */
  get upright() {
    return this.height > this.width;
  }

  /** Pixels for each unit of the layout. */
  get scale() {
    const sides = [this.width, this.height].sort((a, b) => b - a);
    return Math.min(sides[0] / this.layout[0], sides[1] / this.layout[1]) * this.zoom;
  }

  /** A function from a place in the layout to a point of the stage, for the camera as it is now. */
  get projection() {
    const { scale, upright, zoom, layout } = this;
    const [left, top] = [(this.width * zoom) / 2 - this.left, (this.height * zoom) / 2 - this.top];
    return (x, y) => {
      const [along, across] = [(x - layout[0] / 2) * scale, (y - layout[1] / 2) * scale];
      return upright ? [left + across, top + along] : [left + along, top + across];
    };
  }

  resize(width, height) {
    this.left *= width / (this.width || width || 1);
    this.top *= height / (this.height || height || 1);
    Object.assign(this, { width, height });
  }

  /** Move by some pixels, never so far that the network leaves the stage. */
  pan(right, down) {
    const within = (offset, side) => Math.min(Math.max(offset, 0), side * (this.zoom - 1));
    this.left = within(this.left - right, this.width);
    this.top = within(this.top - down, this.height);
  }

  /** Zoom while the point (x, y) of the stage stays where it is. */
  zoomBy(factor, x = this.width / 2, y = this.height / 2) {
    const zoom = Math.min(Math.max(this.zoom * factor, 1), MAX_ZOOM);
    const growth = zoom / this.zoom - 1;
    this.zoom = zoom;
    this.pan(-(x + this.left) * growth, -(y + this.top) * growth);
  }

  centreOn(layoutX, layoutY) {
    const [x, y] = this.projection(layoutX, layoutY);
    this.pan(this.width / 2 - x, this.height / 2 - y);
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
