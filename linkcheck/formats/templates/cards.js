// Draws one address, one page or one entry.

const FIRST_PLACES_OF_ROW = 3;
const FIRST_PLACES_OF_PAGE = 25;
const LONGEST_EVIDENCE = 1000;
const CERTAINTIES = {
  confirmed: "The answer leaves no doubt",
  probable: "Very likely, but worth a look",
  temporary: "It may work again later",
  unknown: "The scan could not tell",
};

function addressCard({ row, places }) {
  return element(
    `li.card.${row.list}`,
    element("div.card-head", element("h3.address", linkToRow(row)), tagsOf(row)),
    ...diagnosisOf(row),
    places.length && placesTitle(row, places),
    places.length && pagedList("ul.places", places, placeOfRow, FIRST_PLACES_OF_ROW),
  );
}

function placesTitle(row, matching) {
  const note = `; ${counted(matching.length, "place matches", "places match")} the search`;
  const isNarrowed = matching.length < row.places.length;
  return element("p.places-title", `On ${counted(row.pageCount, "page")}`, isNarrowed && note);
}

function placeOfRow(place) {
  const { page } = place;
  return element(
    "li",
    linkTo(highlightingUrl(place), siteText(page.title || page.url)),
    page.title && !page.file && element("span.quiet", siteText(page.url.replace(/^https?:\/\//, ""))),
    ...wordingOf(place),
  );
}

function pageCard({ page, places, listed, broken }, forPaper) {
  const others = listed - broken;
  return element(
    "li.card.page",
    element(
      "div.card-head",
      element("h3", linkTo(page.url, siteText(page.title || page.url))),
      element(
        "p.tags",
        broken && element("span.tag.bad", `${number(broken)} broken`),
        others && element("span.tag", `${number(others)} to look at`),
      ),
    ),
    (page.file || page.title) && element("p.quiet", siteText(page.file || page.url)),
    pagedList("ul.on-page", places, placeOfPage, forPaper ? PRINTED_ITEMS : FIRST_PLACES_OF_PAGE),
  );
}

function placeOfPage(place) {
  const { row } = place;
  return element(
    `li.${row.list}`,
    element("div.card-head", element("p.address", linkToRow(row)), tagsOf(row)),
    ...diagnosisOf(row),
    element("p.place", ...wordingOf(place), linkTo(highlightingUrl(place), "Show on the page")),
  );
}

function entryLine({ url, remark }) {
  return element("li.entry", siteText(url), element("span.quiet", remark));
}

function tagsOf(row) {
  const certainty = row.certainty && element("span.tag", capitalised(row.certainty));
  if (certainty) certainty.title = CERTAINTIES[row.certainty];
  return element(
    "p.tags",
    row.isNew && element("span.tag.new", "New"),
    row.baseline !== null && element("span.tag.known", "Known"),
    certainty,
    element("span.tag", `${row.internal ? "Own" : "Outside"} ${row.kind ?? "address"}`),
    row.firstSeen && !row.isNew && element("span.tag", `Since ${row.firstSeen.slice(0, 10)}`),
  );
}

function diagnosisOf(row) {
  return [
    element("p", element("b.message", siteText(row.message), "."), " ", row.advice),
    row.baseline && element("p.quiet", "Known: ", siteText(row.baseline)),
    row.hops.length && chainOf(row),
    row.evidence && suggestionOf(row),
  ];
}

function suggestionOf({ action, remedy, newUrl, evidence }) {
  return element(
    `p.suggestion.${action}`,
    element("b", remedy || "No replacement"),
    " ",
    newUrl && linkTo(newUrl),
    element("span.quiet", siteText(evidence, LONGEST_EVIDENCE)),
  );
}

function chainOf({ hops, finalUrl, status }) {
  const step = (answer, address) => element("li", element("span.status", String(answer)), " ", address);
  // A chain that was given up ends at its last redirect, or at an address that was never requested.
  const wasGivenUp = status >= 300 && status < 400;
  const endsAtLastHop = wasGivenUp && finalUrl === hops.at(-1)[0];
  const chain = element(
    "ol.chain",
    ...hops.map(([url, answer]) => step(answer, siteText(url))),
    finalUrl && !endsAtLastHop && step(wasGivenUp ? "stopped" : (status ?? "no answer"), linkTo(finalUrl)),
  );
  chain.setAttribute("aria-label", "Redirects");
  return chain;
}

/** What an editor looks for: the link's text, how it is written, and where. */
function wordingOf({ page, line, wording }) {
  return [
    wording.pdfPage && element("span", `Page ${wording.pdfPage}`),
    wording.text && element("q", siteText(wording.text)),
    element("code", siteText([wording.tag, wording.attribute].join(" ").trim() + `="${wording.raw}"`)),
    page.file && element("code.file", siteText(line ? `${page.file}:${line}` : page.file)),
  ];
}
