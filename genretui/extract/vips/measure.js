// Lists the page's marked elements, and the runs of text between them, parents first.
() => {
  const nodes = [];
  const blocksOf = (element) => element.dataset.genretui.split(" ").map(Number);
  const children = new Map();
  for (const element of document.querySelectorAll("[data-genretui]")) {
    children.set(element, []);
    children.get(element.parentElement.closest("[data-genretui]"))?.push(element);
  }

  function add(parent, tag, rectangle, blocks, style, background) {
    return nodes.push({
      parent,
      tag,
      box: [rectangle.left, rectangle.top, rectangle.right, rectangle.bottom],
      blocks,
      inline: tag === "#text" || style.display.startsWith("inline"),
      background,
      font_size: parseFloat(style.fontSize),
      font_weight: parseFloat(style.fontWeight),
    }) - 1;
  }

  function visit(element, parent, background) {
    const style = getComputedStyle(element);
    if (style.backgroundColor !== "rgba(0, 0, 0, 0)") background = style.backgroundColor;
    const [start, stop] = blocksOf(element);
    const rectangle = element.getBoundingClientRect();
    const self = add(parent, element.localName, rectangle, [start, stop], style, background);
    const run = document.createRange();
    run.setStart(element, 0);
    let next = start;
    const addRun = (until) => {
      if (until > next && style.visibility === "visible") {
        add(self, "#text", run.getBoundingClientRect(), [next, until], style, background);
      }
    };
    for (const child of children.get(element)) {
      run.setEndBefore(child);
      addRun(blocksOf(child)[0]);
      visit(child, self, background);
      run.setStartAfter(child);
      next = blocksOf(child)[1];
    }
    run.setEnd(element, element.childNodes.length);
    addRun(stop);
  }

  visit(document.body, null, "");
  const rules = [...document.querySelectorAll("hr")].map((hr) => hr.getBoundingClientRect().top);
  return JSON.stringify({ nodes, rules });
}
