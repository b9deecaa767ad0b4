// Trees of stacks and of tasks. A run of nodes that does not branch is drawn
// flat, as one stack, so only a choice costs an indent. Branches are drawn when
// first opened.
//
// Nodes arrive as a list, each with its parent's index, because a stack can be
// deeper than a JSON parser will nest.

/** Branches start open until this many lines show. */
const LinesOpenAtFirst = 60;
/** A node's branches are drawn this many at a time, the heaviest first. */
const BranchesAtOnce = 20;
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
      node.isMatch ? "span.line.match" : "span.line", null,
      element("span.what", null, element("b", null, drawText(node.name)),
              node.place && element("code", null, drawText(node.place)),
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
  if (run.length <= LongestPlainRun || middle.some(node => node.tags || node.isMatch))
    return draw(run);
  const unfold = drawUnfold(`${middle.length} more frames`, () => draw(middle));
  return [...draw(run.slice(0, 1)), unfold, ...draw(run.slice(-4)) ];
}

/** With a query, only the nodes that match, and those above and below them. */
function searchNodes(nodes, query) {
  const roots = linkNodes(nodes);
  for (const node of nodes) {
    node.isMatch = query?.finds([ node.name, node.place, ...(node.tags ?? []).map(plainValue) ]);
    node.isWanted = !query || node.isMatch || nodes[node.parent]?.isWanted;
    node.leadsToMatch = false;
  }
  for (const node of nodes.toReversed())
    if ((node.isMatch || node.leadsToMatch) && nodes[node.parent])
      nodes[node.parent].leadsToMatch = true;
  const isKept = node => node.isWanted || node.leadsToMatch;
  for (const node of nodes)
    node.children = node.children.filter(isKept);
  return roots.filter(isKept);
}

function drawTree(block, query) {
  const longest =
      block.nodes.reduce((most, node) => Math.max(most, node.bars?.[0] ?? 0), 0);
  const closed = [];
  let lines = 0;

  function drawBranches(nodes) {
    const drawn = nodes.slice(0, BranchesAtOnce).map(drawBranch);
    const rest = nodes.slice(BranchesAtOnce);
    const unfold = drawUnfold(`${formatCount(rest.length)} more`, () => drawBranches(rest));
    return rest.length ? [...drawn, unfold ] : drawn;
  }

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
                    element("div.branches", null, drawBranches(last.children)));
    }
    closed.push(() => {
      fill();
      branch.open = true;
    });
    return branch;
  }

  const tree = element("div.tree", null, drawBranches(searchNodes(block.nodes, query)));
  // A search opens the deepest branch first, so as to reach its matches.
  while (closed.length && lines < LinesOpenAtFirst * (query ? 4 : 1))
    (query ? closed.pop() : closed.shift())();
  return tree;
}

blockTypes.tree = block => {
  const holder = element("div");
  const status = element("span.status", {role : "status"});
  const draw = text => {
    const query = text.trim() ? new Query(text) : null;
    holder.replaceChildren(drawTree(block, query));
    const matches = block.nodes.filter(node => node.isMatch).length;
    status.textContent =
        query ? `${formatCount(matches)} of ${formatCount(block.nodes.length)} lines match` : "";
  };
  const search = drawSearch(new Settings(block), "Search ( / )", draw);
  const toolbar = element("div.toolbar", null, search, status);
  toolbar.hidden = !search.value && block.nodes.length <= RowsWorthSearching;
  draw(search.value);
  return element("div", null, toolbar, holder);
};

/** A job's tasks, where those that were spawned alike are one line. */
blockTypes.branches = async (block, {scope}) => {
  const rows = await Store.named("branches").rowsBetween(scope);
  const positions = new Map(rows.map((row, index) => [row.node, index]));
  const nodes = rows.map(({parent, name, place, count, run, compile, wait, blocked}) => ({
    parent : positions.get(parent) ?? -1, name, place, count, bars : [ run, compile, wait, blocked ]
  }));
  return nodes.length ? blockTypes.tree({...block, nodes}) : null;
};
