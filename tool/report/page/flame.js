// Flame graphs, with callers above callees. A graph is one stop for the Tab
// key; the arrow keys move among its frames.

const FlameRowHeight = 20;
/** Narrower frames show once their caller is zoomed into. */
const NarrowestFrame = 0.002;

blockTypes.flame = block => {
  const [root] = linkNodes(block.nodes);
  const graph = element("div.flame", {role : "group"});
  const status = element("p.readout", {role : "status"});
  const search = element("input", {
    type : "search",
    placeholder : "Highlight ( / )",
    "aria-label" : "Highlight functions",
    input : () => highlight()
  });
  let drawn = [];

  const describe = node => `${node.name}: ${formatDuration(node.time)}, ` +
                           `${formatShare(node.time, root.time)} of the stage`;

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

  function highlight() {
    const wanted = search.value.toLowerCase();
    for (const node of drawn)
      node.button.classList.toggle("faint",
                                   !node.name.toLowerCase().includes(wanted));
  }

  for (const node of block.nodes)
    node.depth = (block.nodes[node.parent]?.depth ?? -1) + 1;
  draw(root);
  status.textContent = describe(root);
  return element(
      "div", null,
      element("div.toolbar", null, search,
              element("span.status", null,
                      "Arrow keys move, Enter or a click zooms in, " +
                          "Escape zooms out. Grey frames are spawn sites.")),
      graph, status);
};
