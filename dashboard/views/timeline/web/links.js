// The links. Those within a community are straight and in its colour. Those between two are
// bundled into an arc, with each half in the colour of its end, so that they show who is close.

const BOW = 0.1;
const BUNDLING = 0.8;
const FADE = 0.15;

export class Links {
  constructor(painter) {
    const { frame, from, before, blend } = painter;
    this.painter = painter;
    const change = blend < 1 ? frame.since(from) : before && frame.since(before);
    const layer = (source, links, strength, dash) => {
      const kinds = Map.groupBy(links, ([a, b]) => source.communityOf(a) === source.communityOf(b));
      return { source, within: kinds.get(true) ?? [], between: kinds.get(false) ?? [], strength, dash };
    };
    const { lostLinks, keptLinks, newLinks } = change ?? {};
    if (!change) this.layers = [layer(frame, frame.pairs.values(), 1)];
    else if (blend === 1) {
      this.layers = [layer(before, lostLinks, 0.6, [2, 3]), layer(frame, keptLinks, 0.35), layer(frame, newLinks, 1.7)];
    } else {
      // Only links whose ends stay put show throughout, so that the eye can follow what moves.
      const still = (link) => link.every((item) => from.communityOf(item) === frame.communityOf(item));
      const [source, fading] = blend < 0.5 ? [from, lostLinks] : [frame, newLinks];
      const strength = (Math.abs(blend - 0.5) - 0.5) / FADE + 1;
      this.layers = [layer(frame, keptLinks.filter(still), 1)];
      if (strength > 0) this.layers.push(layer(source, [...fading, ...keptLinks.filter((l) => !still(l))], strength));
    }
  }

  paintBetween() {
    const { painter } = this;
    const { x, y, homeX, homeY } = painter;
    const alpha = Math.min(0.7, 5 / Math.sqrt(painter.frame.crossing));
    const pull = painter.frame.few ? 0 : BUNDLING;
    for (const layer of this.layers) {
      const paths = new Map();
      for (const [a, b] of layer.between) {
        if (painter.chosen !== null || !(painter.lit(layer.source, a) || painter.lit(layer.source, b))) continue;
        const bundled = (own, home) => (pull * (home[a] + home[b]) + (1 - pull) * (own[a] + own[b])) / 2;
        const [right, down] = [homeX[b] - homeX[a], homeY[b] - homeY[a]];
        const bow = right < 0 ? -BOW : BOW;
        const [midX, midY] = [bundled(x, homeX) + bow * down, bundled(y, homeY) - bow * right];
        for (const [end, side] of [[a, -0.25], [b, 0.25]]) {
          const path = this.path(paths, layer, end);
          path.moveTo(x[end], y[end]);
          path.quadraticCurveTo(midX + side * right, midY + side * down, midX, midY);
        }
      }
      this.stroke(paths, layer, alpha);
    }
  }

  paintWithin() {
    const { painter } = this;
    const line = (path, a, b) => {
      path.moveTo(painter.x[a], painter.y[a]);
      path.lineTo(painter.x[b], painter.y[b]);
    };
    for (const layer of this.layers) {
      const paths = new Map();
      for (const [a, b] of layer.within) {
        if (painter.lit(layer.source, a) && painter.lit(layer.source, b)) line(this.path(paths, layer, a), a, b);
      }
      this.stroke(paths, layer, 0.45 * Math.min(1, this.room ** 1.5));
    }
    const spokes = new Path2D();
    for (const item of painter.near) line(spokes, painter.chosen, item);
    painter.stroke(spokes, painter.theme.text, 0.6 * painter.blend, 1.3);
  }

  /** Roughly the discs' area for each pixel of link. Under 1, links would bury the items. */
  get room() {
    const { frame, camera } = this.painter;
    const linksPerItem = frame.links.length / 2 / frame.items.length;
    const sum = (term) => frame.communities.reduce((total, { size, disc }) => total + term(size, disc[2] * camera.scale), 0);
    return sum((_, radius) => Math.PI * radius ** 2) / sum((size, radius) => 0.6 * size * linksPerItem * radius) || 1;
  }

  /** The path for links of an item's colour. Lost links, which are dashed, have no colour. */
  path(paths, { source, dash }, item) {
    const colour = dash ? this.painter.theme.text : this.painter.colourOf(source.communityOf(item));
    if (!paths.has(colour)) paths.set(colour, new Path2D());
    return paths.get(colour);
  }

  /** Lines no wider than a pixel of the canvas take a much faster way through the rasteriser. */
  stroke(paths, { strength, dash }, alpha) {
    const width = this.painter.frame.few ? 2 : 1 / Math.min(this.painter.density, 2);
    const boost = Math.max(Math.sqrt(this.painter.textSize / 12 / width), 1);
    for (const [colour, path] of paths) this.painter.stroke(path, colour, alpha * strength * boost, width, dash);
  }
}
