// Replaces the first rows with the whole lists, and draws them again whenever a control changes.

const FIRST_ITEMS = 20;
const TYPING_PAUSE_MS = 120;

const form = document.getElementById("controls");
const controls = form.elements;
const outcome = document.getElementById("outcome");
const clearButton = outcome.querySelector("button");
const pagesSection = document.getElementById("by_page");
const sections = [...document.querySelectorAll("section[data-title]")];
// If this fails, as in a browser that is too old, the first rows stay.
const { rows, entries } = await readFindings();
const totals = {};
for (const row of rows) totals[row.list] = (totals[row.list] ?? 0) + 1;
for (const [name, list] of Object.entries(entries)) totals[name] = list.length;

function offerFilters() {
  for (const [name, valueOf] of Object.entries(FILTERS)) {
    const values = [...new Set(rows.map(valueOf))].filter(Boolean);
    if (name !== "list") values.sort();
    const labelOf = name === "list" ? (list) => document.getElementById(list).dataset.title : capitalised;
    controls[name].append(new Option("All", ""), ...values.map((value) => new Option(labelOf(value), value)));
    controls[name].closest("label").hidden = !values.length;
  }
  // With entries alone there is only the search.
  for (const part of form.querySelectorAll(".views, .filters")) part.hidden = !rows.length;
}

function showView(view) {
  controls.view.value = view;
  const isOffered = (order) => controls.change.length > 1 || !["newest", "oldest"].includes(order);
  const orders = Object.keys(ORDERS[view]).filter(isOffered);
  controls.sort.replaceChildren(...orders.map((order) => new Option(capitalised(order), order)));
  draw();
}

function clearQuery() {
  for (const name of ["search", ...Object.keys(FILTERS)]) controls[name].value = "";
}

function draw({ forPaper = false } = {}) {
  const words = wordsOf(controls.search.value);
  const filters = Object.keys(FILTERS).map((name) => [name, controls[name].value]).filter(([, on]) => on);
  const isNarrowed = words.length + filters.length > 0;
  const isByPage = controls.view.value === "page";
  const order = ORDERS[controls.view.value][controls.sort.value];
  const matches = matchRows(rows, words, filters);

  pagesSection.hidden = !isByPage;
  if (isByPage) fill(pagesSection, groupByPage(matches).sort(order), pageCard, forPaper);
  let matchCount = matches.length;
  for (const section of sections) {
    const name = section.id;
    if (name in entries) {
      // The filters do not apply to entries.
      const found = filters.length ? [] : matchEntries(entries[name], words);
      matchCount += found.length;
      section.hidden = !found.length;
      fill(section, found, entryLine, forPaper);
    } else {
      const found = isByPage ? [] : matches.filter(({ row }) => row.list === name).sort(order);
      section.hidden = isByPage || (isNarrowed && !found.length);
      if (totals[name]) fill(section, found, addressCard, forPaper);
    }
  }
  drawOutcome(matchCount, isNarrowed);
}

function fill(section, items, drawItem, forPaper) {
  const total = totals[section.id] ?? items.length;
  const count = number(items.length) + (items.length < total ? ` of ${number(total)}` : "");
  section.querySelector(".count").textContent = count;
  const first = forPaper ? PRINTED_ITEMS : FIRST_ITEMS;
  const list = pagedList("ul", items, (item) => drawItem(item, forPaper), first);
  section.querySelector(".items").replaceChildren(list);
}

function drawOutcome(matchCount, isNarrowed) {
  const total = counted(Object.values(totals).reduce((sum, count) => sum + count), "address", "addresses");
  const sentence = isNarrowed ? `Showing ${number(matchCount)} of ${total}.` : `${total} listed.`;
  outcome.querySelector("[role=status]").textContent = sentence;
  clearButton.hidden = !isNarrowed;
  const shown = [pagesSection, ...sections].filter((section) => !section.hidden);
  outcome.querySelector("nav").replaceChildren(...shown.map(linkToSection));
}

function linkToSection(section) {
  return Object.assign(element("a", section.querySelector("h2").textContent), { href: `#${section.id}` });
}

function listenToControls() {
  let typing;
  form.addEventListener("submit", (event) => event.preventDefault());
  form.addEventListener("input", ({ target }) => {
    clearTimeout(typing);
    if (target.name === "search") typing = setTimeout(draw, TYPING_PAUSE_MS);
    else if (target.name === "view") showView(target.value);
    else draw();
  });
  clearButton.addEventListener("click", () => {
    clearQuery();
    draw();
    controls.search.focus();
  });
  document.addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.ctrlKey || event.metaKey || event.target === controls.search) return;
    event.preventDefault();
    controls.search.focus();
  });
}

function listenToOverview() {
  // A total must lead to its list even while the query hides that.
  for (const link of document.querySelectorAll(".totals a[href], .verdict a")) {
    link.addEventListener("click", () => {
      clearQuery();
      showView("address");
    });
  }
  const showNew = document.getElementById("show-new");
  if (!rows.some((row) => row.isNew)) return;
  showNew.hidden = false;
  showNew.addEventListener("click", () => {
    clearQuery();
    controls.change.value = "new";
    draw();
    controls.change.focus({ preventScroll: true });
    form.scrollIntoView();
  });
}

/** Paper gets longer lists. Afterwards the screen is as the reader left it. */
function listenToPrinting() {
  let onScreen = [];
  addEventListener("beforeprint", () => {
    onScreen = [...document.querySelectorAll(".items")].map((items) => [items, items.firstChild]);
    draw({ forPaper: true });
  });
  addEventListener("afterprint", () => onScreen.forEach(([items, list]) => items.replaceChildren(list)));
}

offerFilters();
showView("address");
listenToControls();
listenToOverview();
listenToPrinting();
form.hidden = outcome.hidden = false;
