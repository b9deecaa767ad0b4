// Flame graphs, with callers above callees. A graph is one stop for the Tab
// key; the arrow keys move among its frames. A function with many callers is
// split among them, so the table of functions stands beside the graph.

const FlameRowHeight = 20;
/** Narrower frames show once their caller is zoomed into. */
const NarrowestFrame = 0.002;

/** The table beside a graph shows this many functions. */
const HottestFunctions = 15;

/** Each function is [name, self time, total time], the hottest first. */
function drawFunctions(functions, stageTime, pick) {
  const heading = (name, kind) => element(`th.${kind}-cell`, {scope : "col"}, name);
  const figure = text => element("td.figure-cell", null, text);
  return element(
      "table", null,
      element("thead", null,
              element("tr", null, heading("Function", "text"), heading("Self", "figure"),
                      heading("Share", "figure"), heading("Total", "figure"))),
      element("tbody", null,
              functions.slice(0, HottestFunctions).map(([ name, self, total ]) => element(
                  "tr", null,
                  element("td", null,
                          element("button.pick", {title : name, click : () => pick(name)}, name)),
                  figure(formatDuration(self)), figure(formatShare(self, stageTime)),
                  figure(formatDuration(total))))));
}

blockTypes.flame = block => {
  const {functions = []} = block;
  const [root] = linkNodes(block.nodes);
  const graph = element("div.flame", {role : "group"});
  const status = element("p.readout.pinned", {role : "status"});
  const total = element("span.status", {role : "status"});
  const table = element("div.functions");
  const settings = new Settings(block);
  const search = drawSearch(settings, "Highlight ( / )", () => highlight());
  let drawn = [];

  const describe = node => `${node.name}: ${formatDuration(node.time)}, ` +
                           `${formatShare(node.time, root.time)} of the whole`;

  function moveTo(node) {
    if (!drawn.includes(node))
      return;
    drawn.forEach(other => other.button.tabIndex = other === node ? 0 : -1);
    node.button.focus();
  }

  function neighbor(node, step) {
    const row = drawn.filter(other => other.depth === node.depth);
    return row[row.indexOf(node) + step];
  }

  function drawFrame(node, left, width) {
    const zoomTo = target => {
      draw(target);
      moveTo(target);
    };
    const explain = () => status.textContent = describe(node);
    node.button = element("button", {
      tabindex : -1,
      title : describe(node),
      style : {
        left : percentOf(left, 1),
        width : percentOf(width, 1),
        top : `${node.depth * FlameRowHeight}px`,
        background : node.spawn ? "var(--track)"
                                : `hsl(${10 + hueOf(node.name) / 9} var(--fill))`
      },
      click : () => zoomTo(node),
      focus : explain,
      mouseenter : explain,
      keydown : onKeys({
        ArrowUp : () => moveTo(block.nodes[node.parent]),
        ArrowDown : () => moveTo(node.children.find(c => drawn.includes(c))),
        ArrowLeft : () => moveTo(neighbor(node, -1)),
        ArrowRight : () => moveTo(neighbor(node, 1)),
        Escape : () => zoomTo(root)
      })
    },
                          node.name);
    drawn.push(node);
    graph.append(node.button);
  }

  function draw(zoomed) {
    drawn = [];
    graph.replaceChildren();
    for (let node = zoomed; (node = block.nodes[node.parent]);)
      drawFrame(node, 0, 1);
    const pending = [ [ zoomed, 0 ] ];
    for (let [node, start] of pending) {
      drawFrame(node, start / zoomed.time, node.time / zoomed.time);
      for (const child of node.children) {
        if (child.time / zoomed.time >= NarrowestFrame)
          pending.push([ child, start ]);
        start += child.time;
      }
    }
    graph.style.height = `${(drawn.at(-1).depth + 1) * FlameRowHeight}px`;
    zoomed.button.tabIndex = 0;
    highlight();
  }

  function pick(name) {
    search.value = search.value === name ? "" : name;
    settings.set("", search.value);
    highlight();
    table.querySelector("button").focus();
  }

  /** A function's whole name highlights that function alone. */
  function highlight() {
    const text = search.value;
    const exact = functions.find(([ name ]) => name === text);
    const query = new Query(text);
    const isWanted = name => exact ? name === text : query.finds([ name ]);
    let time = 0;
    for (const node of block.nodes) {
      const isWithin = block.nodes[node.parent]?.isCounted;
      node.isWanted = isWanted(node.name);
      node.isCounted = isWithin || node.isWanted;
      time += node.isWanted && !isWithin ? node.time : 0;
    }
    for (const node of drawn)
      node.button.className = !text ? "" : node.isWanted ? "match" : "faint";
    time = exact?.[2] ?? time;
    total.textContent =
        !text ? "Arrow keys move, Enter or a click zooms in, Escape zooms out. " +
                    "Grey frames are spawn sites."
              : `Highlighted: ${formatDuration(time)} in all, ${formatShare(time, root.time)}` +
                    (exact ? `, of which ${formatDuration(exact[1])} is its own` : "");
    const others = functions.filter(each => each !== exact && (exact || isWanted(each[0])));
    if (functions.length)
      table.replaceChildren(drawFunctions(exact ? [ exact, ...others ] : others, root.time, pick));
  }

  for (const node of block.nodes)
    node.depth = (block.nodes[node.parent]?.depth ?? -1) + 1;
  draw(root);
  status.textContent = describe(root);
  return element("div", null, element("div.toolbar", null, search, total),
                 element("div.profile", null, graph, table), status);
};
