// Links out of the report. Only web addresses become links.

const LONGEST_LINK_TEXT = 200; // where the scan cuts a link's text
const UNPUBLISHED = "http://build.localhost/"; // a build folder's placeholder URL

function linkTo(url, label = siteText(url)) {
  if (!/^https?:\/\//.test(url) || url.startsWith(UNPUBLISHED)) return label;
  return Object.assign(element("a", label), { href: url, target: "_blank", rel: "noreferrer" });
}

function linkToRow(row) {
  return row.isLink ? linkTo(row.url) : siteText(row.url);
}

/** The page's address, with a text fragment that makes the browser scroll to the link and highlight it. */
function highlightingUrl({ page, wording }) {
  if (wording.pdfPage) return `${page.url}#page=${wording.pdfPage}`;
  if (wording.tag !== "a" || !wording.text) return page.url;
  // Only whole words match, and the cut may have gone through the last.
  const wasCut = [...wording.text].length >= LONGEST_LINK_TEXT;
  const words = wasCut ? wording.text.replace(/ \S*$/, "") : wording.text;
  // A dash is part of the directive's syntax, and half a surrogate pair cannot be encoded.
  const encoded = encodeURIComponent(words.replace(/\p{Surrogate}/gu, "\ufffd")).replaceAll("-", "%2D");
  return `${page.url.split("#")[0]}#:~:text=${encoded}`;
}
