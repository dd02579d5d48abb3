// The card beside the stage, about the selected item or community.

import { count, element, percent, plural } from "./shared.js";

const MOST_ROWS = 4;

/** The card's contents: a title, the main facts, and a strip with a cell for each snapshot. */
export function card(player) {
  const { scene, frame, item, community } = player;
  const cells = scene.frames.map((other) => {
    const id = item === null ? other.entry(community)?.id : other.communityOf(item);
    const cell = element("i", { className: other === frame ? "now" : "" });
    cell.title = `${other.label}: ${scene.name(id) ?? "not drawn"}`;
    if (id !== undefined) cell.style.background = scene.colour(id) ?? scene.small;
    return cell;
  });
  return [
    element("strong", {}, item === null ? scene.name(community) : scene.labels[item]),
    ...(item === null ? communityFacts(player) : itemFacts(player)),
    element("div", { className: "history", hidden: !scene.last }, ...cells),
    button("more", { onclick: () => player.showDetails() }, item === null ? "Details, or rename ↓" : "Details ↓"),
    button("close", { ariaLabel: "Clear the selection", onclick: () => player.choose({}) }, "✕"),
  ];
}

function itemFacts(player) {
  const { scene, frame, item, evidence } = player;
  if (!frame.has(item)) return [element("small", {}, "Not drawn in this snapshot")];
  const links = [...evidence].slice(0, MOST_ROWS - 1).map(([other, people]) =>
    element("small", {}, element("span", { className: "other" }, scene.labels[other]), people),
  );
  const heading = links.length ? [element("small", {}, element("b", {}, "Its strongest links"))] : [];
  return [communityButton(player, frame.communityOf(item)), ...heading, ...links];
}

function communityFacts(player) {
  const { scene, frame, community, step } = player;
  const entry = frame.entry(community);
  if (entry) {
    const firmness = frame.checks?.firmness[community];
    const firm = firmness === undefined ? "" : `, ${percent(firmness)} firm`;
    return [element("small", {}, plural(entry.size, scene.noun) + firm)];
  }
  const nearest = scene.nearestLife(community, step);
  const members = scene.frames[nearest].members(community);
  const homes = [...Map.groupBy(members.filter((item) => frame.has(item)), (item) => frame.communityOf(item))];
  homes.sort(([, a], [, b]) => b.length - a.length);
  const listed = homes.slice(0, MOST_ROWS);
  const total = (groups) => groups.reduce((sum, [, items]) => sum + items.length, 0);
  const rest = [[total(homes) - total(listed), "in others"], [members.length - total(homes), "not drawn"]];
  const { label } = scene.frames[nearest];
  const its = plural(members.length, scene.noun);
  return [
    element("small", {}, nearest < step ? `It ended after ${label}. Its ${its} are now:` : `It begins in ${label}. Its ${its} are still:`),
    ...listed.map(([id, items]) => communityButton(player, id, `${count(items.length)} in `)),
    element("small", {}, rest.filter(([number]) => number).map(([number, where]) => `${count(number)} ${where}`).join(", ")),
  ];
}

function communityButton(player, community, prefix = "") {
  const properties = { title: "Show this community", onclick: () => player.choose({ community }) };
  return button("home", properties, player.panel.swatch(community), ` ${prefix}${player.scene.name(community)}`);
}

function button(className, properties, ...children) {
  const node = element("button", { className, ...properties }, ...children);
  node.dataset.focus = className;
  return node;
}
