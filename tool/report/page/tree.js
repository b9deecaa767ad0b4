// Trees of stacks and of tasks. A run of nodes that does not branch is drawn
// flat, as one stack, so only a choice costs an indent. Branches are drawn when
// first opened.
//
// Nodes arrive as a list, each with its parent's index, because a stack can be
// deeper than a JSON parser will nest.

/** Branches start open until this many lines show. */
const LinesOpenAtFirst = 60;
/** A longer run shows its ends, and its middle on request. */
const LongestPlainRun = 8;

/** Gives each node its children, and returns the roots. */
function linkNodes(nodes) {
  const roots = [];
  for (const node of nodes) {
    node.children = [];
    (nodes[node.parent]?.children ?? roots).push(node);
  }
  return roots;
}

function drawTreeLine(node, longest) {
  return element(
      "span.line", null,
      element("span.what", null, element("b", null, node.name),
              node.place && element("code", null, node.place),
              (node.tags ?? []).map(
                  tag => element("span.badge", {"data-state" : tag.state},
                                 drawText(tag)))),
      node.count !== undefined &&
          element("span.amount", null, `×${formatCount(node.count)}`),
      node.bars && element("span.amount", null, formatDuration(node.bars[0])),
      node.bars && drawBars(node.bars, longest));
}

function drawRun(run, longest) {
  const draw = nodes => nodes.map(node => drawTreeLine(node, longest));
  const middle = run.slice(1, -4);
  if (run.length <= LongestPlainRun || middle.some(node => node.tags))
    return draw(run);
  const unfold = element("button.unfold", {
    click : () => {
      const lines = element("div", {tabindex : -1}, draw(middle));
      unfold.replaceWith(lines);
      lines.focus();
    }
  },
                         `${middle.length} more frames`);
  return [...draw(run.slice(0, 1)), unfold, ...draw(run.slice(-4)) ];
}

blockTypes.tree = block => {
  const longest =
      block.nodes.reduce((most, node) => Math.max(most, node.bars?.[0] ?? 0), 0);
  const closed = [];
  let lines = 0;

  function drawBranch(first) {
    lines += 1;
    const head = drawTreeLine(first, longest);
    if (!first.children.length)
      return element("div.leaf", null, head);
    const branch = element("details", {toggle : () => fill()},
                           element("summary", null, head));
    function fill() {
      if (branch.children.length > 1)
        return;
      const run = [];
      let last = first;
      while (block.stacks && last.children.length === 1)
        run.push(last = last.children[0]);
      const drawn = drawRun(run, longest);
      lines += drawn.length;
      branch.append(element("div.run", null, drawn),
                    element("div.branches", null, last.children.map(drawBranch)));
    }
    closed.push(() => {
      fill();
      branch.open = true;
    });
    return branch;
  }

  const tree = element("div.tree", null, linkNodes(block.nodes).map(drawBranch));
  while (closed.length && lines < LinesOpenAtFirst)
    closed.shift()();
  return tree;
};
