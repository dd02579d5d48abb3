// The stage as a PNG that stands alone: a caption above it and the legend beside it.

import { Camera } from "./camera.js";
import { Painter, TURN } from "./painter.js";
import { count, element, shortened } from "./shared.js";

const PICTURE = { width: 1280, height: 720, legend: 320, caption: 76, density: 2 };

export function savePicture(player) {
  const { scene, frame, theme, parts } = player;
  const { width, height, legend, caption, density } = PICTURE;
  const camera = Object.assign(new Camera(), player.camera);
  const turned = camera.upright;
  const steps = player.beside === null ? [player.step] : [player.step, player.beside].sort((a, b) => a - b);
  const pane = width / steps.length;
  camera.resize(pane, height);
  if (turned !== camera.upright) camera.zoomBy(0);

  const sheet = element("canvas", { width: (width + legend) * density, height: (height + caption) * density });
  const context = sheet.getContext("2d");
  context.scale(density, density);
  context.fillStyle = theme.background;
  context.fillRect(0, 0, width + legend, height + caption);
  const write = (text, x, y, size, weight = 400) => {
    Object.assign(context, { font: `${weight} ${size}px ${theme.font}`, fillStyle: theme.text });
    context.fillText(text, x, y, width + legend - x - 12);
  };
  steps.forEach((step, place) => {
    const stage = element("canvas", {});
    new Painter(stage, camera).paint(player.picture(1, step), density);
    context.drawImage(stage, place * pane, caption, pane, height);
    if (steps.length > 1) write(scene.frames[step].label, place * pane + 24, caption + 24, 18, 700);
  });
  const scores = [...player.root.querySelectorAll(".scores [data-term]")].map((score) =>
    [...score.children].map((part) => part.textContent).join(" "),
  );
  write(`${scene.title} · ${frame.label}`, 24, 38, 26, 700);
  write([parts.counts.textContent, ...scores].join(" · "), 24, 64, 16);
  const rows = frame.communities.filter(({ id }) => scene.colour(id));
  const small = frame.communities.length - rows.length;
  const key = [small && `In grey: ${count(small)} smaller`, ...parts.key.textContent.split("\n")].filter(Boolean);
  const pitch = Math.min(44, (height - 24 * (key.length + 1)) / rows.length);
  let y = caption + 24;
  for (const { id, size } of rows) {
    context.fillStyle = scene.colour(id);
    context.beginPath();
    context.arc(width + 10, y - 5, 7, 0, TURN);
    context.fill();
    const [trait, title] = scene.lines(id).map((line) => shortened(line, 34));
    write(`${trait} (${count(size)})`, width + 26, y, 15, 600);
    write(title, width + 26, y + 16, 14);
    y += pitch;
  }
  key.forEach((line, row) => write(line, width + 3, y + 22 * row, 15));

  sheet.toBlob((blob) => {
    const link = element("a", { href: URL.createObjectURL(blob), download: `${scene.file}-${player.step + 1}.png` });
    link.click();
    setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
  });
}
