// Searches, filters, sorts and groups. Nothing here touches the page.

/** For each filter, the value that a row has. */
const FILTERS = {
  list: (row) => row.list,
  certainty: (row) => row.certainty,
  kind: (row) => row.kind,
  site: (row) => (row.internal ? "own site" : "other sites"),
  suggestion: (row) => row.action,
  change: (row) => row.firstSeen && (row.isNew ? "new" : "seen before"),
};

const compare = (one, other) => (one < other ? -1 : one > other ? 1 : 0);

/** For each view, its orders. Sorting is stable, so ties stay as they came: most pages first. */
const ORDERS = {
  address: {
    "most pages": (one, other) => other.row.pageCount - one.row.pageCount,
    address: (one, other) => compare(one.row.url, other.row.url),
    problem: (one, other) => compare(one.row.message, other.row.message),
    newest: (one, other) => compare(other.row.firstSeen, one.row.firstSeen),
    oldest: (one, other) => compare(one.row.firstSeen, other.row.firstSeen),
  },
  page: {
    "most broken": (one, other) => other.broken - one.broken || other.listed - one.listed,
    address: (one, other) => compare(one.page.url, other.page.url),
    title: (one, other) => compare(one.title, other.title),
  },
};

/** An address is found both as it is sent and as it is read: caf%C3%A9 and café. */
function searchable(...texts) {
  const text = texts.join(" ");
  return (text.includes("%") ? `${text} ${text.replace(/(%[\da-f]{2})+/gi, decoded)}` : text).toLowerCase();
}

function decoded(escapes) {
  try {
    return decodeURIComponent(escapes);
  } catch {
    return escapes;
  }
}

// Made at the first search, so that opening the report does not wait for them.
const textOfPage = (page) => (page.searchText ??= searchable(page.url, page.title, page.file));
const textOfWording = (wording) => (wording.searchText ??= searchable(wording.text, wording.raw));
const textOfEntry = (entry) => (entry.searchText ??= searchable(entry.url, entry.remark));
const textOfRow = (row) => (row.searchText ??= searchable(
  row.url, row.message, row.status, row.finalUrl, row.newUrl,
  row.baseline === null ? "" : `known ${row.baseline}`,
));

function wordsOf(search) {
  return search.toLowerCase().split(/\s+/).filter(Boolean);
}

/** The rows that pass `filters` (pairs of name and value), each with the places that have all `words`. */
function matchRows(rows, words, filters) {
  const matches = [];
  for (const row of rows) {
    if (!filters.every(([name, value]) => FILTERS[name](row) === value)) continue;
    const missing = words.filter((word) => !textOfRow(row).includes(word));
    const places = missing.length ? row.places.filter((place) => placeHas(place, missing)) : row.places;
    if (places.length || !missing.length) matches.push({ row, places });
  }
  return matches;
}

function placeHas({ page, wording }, words) {
  return words.every((word) => textOfWording(wording).includes(word) || textOfPage(page).includes(word));
}

function matchEntries(entries, words) {
  return entries.filter((entry) => words.every((word) => textOfEntry(entry).includes(word)));
}

/** `listed` and `broken` count addresses, however often each is written on the page. */
function groupByPage(matches) {
  const groups = new Map();
  for (const { row, places } of matches) {
    const isBroken = row.list.startsWith("broken");
    for (const place of places) {
      const { page } = place;
      let group = groups.get(page);
      if (!group) {
        group = { page, title: (page.title || page.url).toLowerCase(), places: [], listed: 0, broken: 0 };
        groups.set(page, group);
      }
      if (group.places.at(-1)?.row !== row) {
        group.listed++;
        if (isBroken) group.broken++;
      }
      group.places.push(place);
    }
  }
  return [...groups.values()];
}
