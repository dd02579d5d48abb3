// The search box: a combobox over the labels of the items that are drawn.

const MOST_MATCHES = 8;

function listenToSearch(player) {
  const { query, matches } = player.parts;
  let [found, active] = [[], 0];
  const pick = (item) => {
    query.value = "";
    list();
    player.reveal(item);
  };
  const list = () => {
    const { scene, frame } = player;
    found = scene.search(query.value, frame, MOST_MATCHES);
    const options = found.map((item, rank) =>
      element(
        "li",
        { id: `match-${rank}`, role: "option", ariaSelected: rank === active, onclick: () => pick(item) },
        scene.labels[item],
        element("small", {}, frame.has(item) ? player.panel.home(item) : "In another snapshot"),
      ),
    );
    const none = element("li", {}, `No such ${scene.noun} is drawn.`);
    matches.replaceChildren(...(found.length ? options : [none]));
    matches.hidden = !query.value.trim();
    query.ariaExpanded = !matches.hidden;
    query.setAttribute("aria-activedescendant", found.length ? `match-${active}` : "");
  };
  query.oninput = query.onfocus = () => {
    active = 0;
    list();
  };
  query.onblur = () => (query.ariaExpanded = !(matches.hidden = true));
  matches.onmousedown = (event) => event.preventDefault();
  query.onkeydown = (event) => {
    event.stopPropagation();
    if (!found.length) return;
    if (event.key === "Enter") pick(found[active]);
    const move = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!move) return;
    event.preventDefault();
    active = (active + move + found.length) % found.length;
    list();
  };
}
