// Builds elements. Strings only ever become text nodes, so a scanned site's text cannot become markup.

const LONGEST_TEXT = 300;
const numberFormat = new Intl.NumberFormat("en");

/** `selector` is a tag with any classes, such as "p.quiet". Empty and false children are left out. */
function element(selector, ...children) {
  const [name, ...classes] = selector.split(".");
  const made = document.createElement(name);
  made.classList.add(...classes);
  made.append(...children.filter(Boolean));
  return made;
}

/** A site's text: of a length that fits, and unable to turn the direction of the words around it. */
function siteText(text, longest = LONGEST_TEXT) {
  return element("bdi", text.length > longest ? `${text.slice(0, longest)}…` : text);
}

function number(count) {
  return numberFormat.format(count);
}

function counted(count, singular, plural = `${singular}s`) {
  return `${number(count)} ${count === 1 ? singular : plural}`;
}

function capitalised(word) {
  return word[0].toUpperCase() + word.slice(1);
}
