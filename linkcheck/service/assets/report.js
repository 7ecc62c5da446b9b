// Draws the server's rows with the HTML report's cards, and adds marks and links to further places.

const shown = JSON.parse(document.getElementById("shown").textContent);
const { rows, entries } = await readFindings();

function link(href, text) {
  return Object.assign(element("a", text), { href });
}

function markingOf({ address, mark }) {
  const form = document.getElementById("marking").content.firstElementChild.cloneNode(true);
  form.action = `${address}mark/${location.search}`;
  const choices = mark ? { "": "Take the mark away" } : { checked: "Mark as checked", ignored: "Ignore" };
  for (const [value, label] of Object.entries(choices)) {
    form.append(Object.assign(element("button", label), { name: "state", value }));
  }
  return form;
}

function rowCard(row) {
  const about = shown.rows[row.url];
  const card = addressCard({ row, places: row.places });
  const hasMore = about.placeCount > row.places.length;
  const more = hasMore && link(about.address, `All ${counted(about.placeCount, "place")}`);
  card.id = about.id;
  card.append(element("div.card-foot", more, markingOf(about)));
  return card;
}

function pageCards() {
  const groups = groupByPage(rows.map((row) => ({ row, places: row.places })));
  return shown.pages.map(({ url, number: on, broken, listed }) => {
    const group = groups.find(({ page }) => page.url === url);
    const card = pageCard({ ...group, broken, listed });
    const all = link(`?on=${on}#controls`, `Show and mark its ${counted(listed, "address", "addresses")}`);
    card.append(element("div.card-foot", all));
    return card;
  });
}

function cardsOf(name) {
  if (name === "by_page") return pageCards();
  return name in entries ? entries[name].map(entryLine) : rows.filter((row) => row.list === name).map(rowCard);
}

for (const section of document.querySelectorAll("section.list")) {
  section.querySelector(".items").replaceChildren(element("ul", ...cardsOf(section.id)));
}
if (location.hash.startsWith("#row-")) document.getElementById(location.hash.slice(1))?.scrollIntoView();
else if (new URLSearchParams(location.search).has("list") && !location.hash) {
  document.getElementById("controls").scrollIntoView();
}

const showNew = document.getElementById("show-new");
if (showNew) {
  showNew.hidden = false;
  showNew.addEventListener("click", () => location.assign("?change=new#controls"));
}
