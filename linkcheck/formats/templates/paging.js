// Draws a long list a part at a time: it is elements that make a page slow, not data.

const STEP = 100;
const PRINTED_ITEMS = 500; // paper has no button for more

/** A list of the `first` items, each made by `draw`, with a button for more. */
function pagedList(selector, items, draw, first) {
  const list = element(selector);
  const progress = element("span.quiet");
  const button = element("button");
  const footer = element("p.more", button, progress);

  function extend(count) {
    const from = list.children.length;
    const added = items.slice(from, from + count).map(draw);
    list.append(...added);
    const shown = from + added.length;
    button.textContent = `Show ${number(Math.min(STEP, items.length - shown))} more`;
    progress.textContent = `${number(shown)} of ${number(items.length)} shown`;
    if (shown === items.length) footer.remove();
    return added;
  }

  button.addEventListener("click", () => {
    // Move the keyboard focus to the first new item.
    const [next] = extend(STEP);
    next.tabIndex = -1;
    next.focus({ preventScroll: true });
  });
  const whole = element("div", list, footer);
  extend(first);
  return whole;
}
