// Reads the tables that html_data.py wrote.

async function unpack(script) {
  const packed = atob(script.textContent);
  const bytes = new Uint8Array(packed.length);
  for (let index = 0; index < packed.length; index++) bytes[index] = packed.charCodeAt(index);
  return new Response(new Response(bytes).body.pipeThrough(new DecompressionStream("deflate"))).json();
}

/** Gives `take` each record in order, a batch at a time, so that no table is ever held twice. */
async function readTable(name, take) {
  for (const script of document.querySelectorAll(`script[data-table="${name}"]`)) {
    (await unpack(script)).forEach(take);
  }
}

function rowOf([
  list, url, isLink, status, certainty, kind, internal, message, advice, hops, finalUrl, pageCount, isNew,
  firstSeen, baseline, action, remedy, newUrl, evidence,
]) {
  return {
    list, url, isLink, status, certainty, kind, internal, message, advice, hops, finalUrl, pageCount, isNew,
    firstSeen, baseline, action, remedy, newUrl, evidence, places: [], searchText: null,
  };
}

/** The rows, each with its places, and the entries of the lists that have no rows. */
async function readFindings() {
  const rows = [];
  const pages = [];
  const entries = { resolved: [], not_checked: [] };
  await readTable("rows", (record) => rows.push(rowOf(record)));
  await readTable("pages", ([url, title, file]) => pages.push({ url, title, file, searchText: null }));
  let wording;
  await readTable("places", ([rowNumber, pageNumber, line, text, raw, tag, attribute, pdfPage]) => {
    // A place without a wording has that of the place before.
    if (text !== undefined) wording = { text, raw, tag, attribute, pdfPage, searchText: null };
    const row = rows[rowNumber];
    row.places.push({ row, page: pages[pageNumber], line, wording });
  });
  for (const [name, list] of Object.entries(entries)) {
    await readTable(name, ([url, remark]) => list.push({ url, remark, searchText: null }));
  }
  return { rows, entries };
}
