// Keeps private links in this browser's own storage, and offers them when a page has none.
{
  const box = document.currentScript.previousElementSibling;
  const { shelf, id, address, forget, most, label } = box.dataset;
  const key = `tastemates:${shelf}`;
  try {
    const links = JSON.parse(localStorage.getItem(key)) ?? {};
    if (forget) delete links[forget];
    if (address) links[id] = { address, at: Date.now() };
    if (forget || address) localStorage.setItem(key, JSON.stringify(links));
    const others = Object.entries(links).filter(([other]) => other !== id);
    others.sort(([, a], [, b]) => b.at - a.at);
    for (const [, link] of others.slice(0, Number(most))) {
      const when = { day: "numeric", month: "short", hour: "2-digit", minute: "2-digit" };
      const anchor = box.appendChild(document.createElement("a"));
      anchor.href = link.address;
      anchor.textContent = `${label} ${new Date(link.at).toLocaleString("en-GB", when)}`;
    }
  } catch {
    // Storage may be switched off. The link in the address bar still works.
  }
}
