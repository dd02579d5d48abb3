// Community names and item titles on the canvas, most important first and never overlapping.

const PIXELS_PER_TITLE = 30000;

class Labels {
  constructor(painter) {
    this.painter = painter;
    this.context = painter.context;
  }

  paint(frame, alpha) {
    const { scene, camera, chosen, isolated, near, picks } = this.painter;
    this.taken = [];
    this.context.globalAlpha = alpha;
    this.context.textBaseline = "middle";
    const shown = (item) => frame.has(item) && this.painter.lit(frame, item);
    if (chosen !== null && shown(chosen)) this.title(chosen, 700);
    const starred = picks?.recommended.filter(shown) ?? [];
    for (const item of starred) this.taken.push(this.around(item, this.painter.textSize));
    for (const item of starred) {
      if (item !== chosen) this.title(item, 700, `${picks.recommended.indexOf(item) + 1}. `);
    }
    if (chosen === null) {
      for (const { id, disc } of frame.communities) {
        if (isolated === null ? scene.colour(id) || camera.zoom > 2 : id === isolated) {
          this.name(id, disc);
        }
      }
    }
    const spotlit = chosen !== null || isolated !== null;
    const room = (camera.width * camera.height) / PIXELS_PER_TITLE;
    let left = frame.items.length <= 40 ? 40 : room * Math.min(camera.zoom, 4) * (spotlit ? 2 : 1);
    if (picks && !spotlit) left -= room;
    let tries = 400;
    for (const item of chosen === null ? frame.items : near) {
      if (left < 1 || !tries) break;
      if (item === chosen || starred.includes(item) || !shown(item)) continue;
      if (!this.onStage(this.around(item, 0))) continue;
      tries--;
      if (this.title(item, 400)) left--;
    }
  }

  /** A community's name in a pill, on the rim of its disc if there is room. */
  name(id, disc) {
    const { context, painter } = this;
    const { camera, theme, textSize } = painter;
    context.font = `600 ${textSize}px ${theme.font}`;
    const text = shortened(painter.scene.names[id], camera.width < 500 ? 20 : 28);
    const [width, height] = [context.measureText(text).width + textSize * 2.1, textSize * 1.65];
    const [[x, y], radius] = [camera.projection(disc[0], disc[1]), disc[2] * camera.scale];
    const left = Math.min(Math.max(x - width / 2, 2), camera.width - width - 2);
    if (Math.abs(left + width / 2 - x) > Math.max(radius, width / 2)) return;
    const tops = [y - radius - height * 0.7, y + radius - height * 0.3, y - height / 2];
    const box = this.claim(tops.map((top) => [left, top, width, height]));
    if (!box) return;
    box.community = id;
    const [alpha, middle] = [context.globalAlpha, box[1] + height / 2];
    context.beginPath();
    context.roundRect(...box, height / 2);
    context.fillStyle = theme.background;
    context.globalAlpha = alpha * 0.9;
    context.fill();
    context.globalAlpha = alpha;
    context.lineWidth = 1.4;
    context.strokeStyle = context.fillStyle = painter.colourOf(id);
    context.stroke();
    context.beginPath();
    context.arc(left + textSize * 0.85, middle, textSize * 0.33, 0, TURN);
    context.fill();
    context.fillStyle = theme.text;
    context.fillText(text, left + textSize * 1.45, middle + 0.5);
  }

  /** An item's title on whichever side is free. Says whether one was. */
  title(item, weight, prefix = "") {
    const { context, painter } = this;
    const { theme, scene, textSize } = painter;
    context.font = `${weight} ${weight > 400 ? textSize : textSize - 1}px ${theme.font}`;
    const text = prefix + shortened(scene.labels[item].replace(/ \(\d{4}\)$/, ""), 26);
    const [width, height] = [context.measureText(text).width + 4, textSize + 2];
    const gap = Math.max(painter.radius[item] + 1, weight > 400 ? textSize + 1 : 0);
    const [x, y] = [painter.x[item], painter.y[item]];
    const box = this.claim([
      [x + gap, y - height / 2, width, height],
      [x - gap - width, y - height / 2, width, height],
      [x - width / 2, y - gap - height, width, height],
      [x - width / 2, y + gap, width, height],
    ]);
    if (!box) return false;
    Object.assign(context, { strokeStyle: theme.background, fillStyle: theme.text, lineWidth: 3 });
    context.strokeText(text, box[0] + 2, box[1] + height / 2);
    context.fillText(text, box[0] + 2, box[1] + height / 2);
    return true;
  }

  around(item, reach) {
    return [this.painter.x[item] - reach, this.painter.y[item] - reach, 2 * reach, 2 * reach];
  }

  onStage([left, top, width, height]) {
    const { camera } = this.painter;
    return left >= 0 && top >= 0 && left + width <= camera.width && top + height <= camera.height;
  }

  /** Take the first of the boxes that is on the stage and free. */
  claim(boxes) {
    const free = (box) => this.onStage(box) && !this.taken.some((other) => overlap(box, other));
    const box = boxes.find(free);
    if (box) this.taken.push(box);
    return box;
  }

  communityAt(x, y) {
    return this.taken.find((box) => "community" in box && overlap(box, [x, y, 0, 0]))?.community;
  }
}

function overlap([x, y, width, height], [otherX, otherY, otherWidth, otherHeight]) {
  return x < otherX + otherWidth && otherX < x + width && y < otherY + otherHeight && otherY < y + height;
}

function shortened(text, length) {
  const letters = [...text];
  return letters.length > length ? `${letters.slice(0, length - 1).join("").trimEnd()}…` : text;
}
