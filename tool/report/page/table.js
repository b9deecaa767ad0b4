// Tables that sort, search and open a row to further blocks. Rows are drawn a
// page at a time, so a long table opens as fast as a short one.

const RowsPerPage = 100;
/** Shorter tables have no search box unless they ask for one. */
const RowsWorthSearching = 15;

const barParts =
    [ [ "run", "run" ], [ "compile", "compile" ], [ "compile wait", "wait" ] ];

/** Compiling and waiting are parts of the run time, so they lie within it. */
function drawBars([ run, compile, wait ], longest) {
  const widths = [ Math.max(0, run - compile - wait), compile, wait ];
  const label = `run ${formatDuration(run)}, of which compile ` +
                `${formatDuration(compile)} and wait ${formatDuration(wait)}`;
  return element("div.bar", {role : "img", title : label},
                 widths.map((width, index) => element("i", {
                              style : {
                                width : percentOf(width, longest),
                                background : `var(--${barParts[index][1]})`
                              }
                            })));
}

/** The powers of ten around all of a column's [from, to, count] buckets. */
function histogramRange(cells) {
  let low = Infinity, high = 0;
  for (const [from, to] of cells.flat()) {
    low = Math.min(low, Math.max(from, to / 2));
    high = Math.max(high, to);
  }
  return high ? [ Math.floor(Math.log10(low)), Math.ceil(Math.log10(high)) ]
              : [ 0, 1 ];
}

function drawHistogram(buckets, [ low, high ]) {
  const position = time => Math.max(0, Math.log10(time) - low);
  const tallest = Math.max(...buckets.map(bucket => bucket[2]));
  const drawBucket = ([ from, to, count ]) => element("i", {
    title : `${formatCount(count)} from about ${formatDuration(from)} to ` +
                formatDuration(to),
    style : {
      left : percentOf(position(from), high - low),
      width : percentOf(position(to) - position(from), high - low),
      height : percentOf(count, tallest)
    }
  });
  return element("div.histogram", {
    role : "img",
    "aria-label" : "Distribution of durations",
    style : {backgroundSize : `${percentOf(1, high - low)} 100%`}
  },
                 buckets.map(drawBucket));
}

function drawHistogramAxis([ low, high ]) {
  const axis = element("div.axis");
  const step = high - low > 6 ? 2 : 1;
  for (let power = low; power < high; power += step)
    axis.append(element("span",
                        {style : {left : percentOf(power - low, high - low)}},
                        formatDuration(10 ** power).replace(/\.0+/, "")));
  return axis;
}

class Table {
  constructor(block) {
    this.block = block;
    this.columns = block.columns.map((column, index) => {
      const cells = () => block.rows.map(row => row.cells[index]);
      if (column.kind === "bars")
        return {
          ...column,
          scale : cells().reduce((most, [ run ]) => Math.max(most, run), 0)
        };
      if (column.kind === "histogram")
        return {...column, scale : histogramRange(cells())};
      return column;
    });
    this.rows = [...block.rows ];
    this.opened = new Set();
    this.headers = this.columns.map((_, index) => this.drawHeader(index));
    this.body = element("tbody");
    this.status = element("span.status", {role : "status"});
    this.more = element("button.more",
                        {click : () => this.drawPage()?.focus()}, "Show more");
    this.search = element("input", {
      type : "search",
      placeholder : "Search ( / )",
      "aria-label" : "Search this table",
      input : () => this.redraw()
    });
    this.toolbar = element("div.toolbar", null, this.search, this.status);
    this.toolbar.hidden =
        !block.search && this.rows.length <= RowsWorthSearching;
    this.node = element(
        "div.table", {reveal : event => this.reveal(event.detail)},
        this.toolbar,
        element("div.scroll", null,
                element("table", null,
                        element("thead", null,
                                element("tr", null, this.headers)),
                        this.body)),
        this.more);
    if (block.sort === undefined)
      this.redraw();
    else
      this.sortBy(block.sort);
  }

  drawHeader(index) {
    const {name, kind, scale} = this.columns[index];
    const content =
        kind === "bars" ? drawLegend(barParts)
        : kind === "histogram"
            ? [ name, drawHistogramAxis(scale) ]
            : element("button", {click : () => this.sortBy(index)}, name);
    return element(`th.${kind in figureFormats ? "figure" : kind}-cell`,
                   {scope : "col"}, content);
  }

  /** Figures sort largest first and text A to Z; a second press reverses. */
  sortBy(index) {
    const header = this.headers[index];
    const isFigure = this.columns[index].kind in figureFormats;
    const before = header.getAttribute("aria-sort");
    const descending = before ? before === "ascending" : isFigure;
    this.headers.forEach(other => other.removeAttribute("aria-sort"));
    header.setAttribute("aria-sort", descending ? "descending" : "ascending");
    const {compare} = new Intl.Collator("en", {numeric : true});
    const order = isFigure ? (a, b) => (a ?? -1) - (b ?? -1)
                           : (a, b) => compare(a ?? "", b ?? "");
    const sign = descending ? -1 : 1;
    this.rows.sort((a, b) => sign * order(plainValue(a.cells[index]),
                                          plainValue(b.cells[index])));
    this.redraw();
  }

  redraw() {
    const words = this.search.value.toLowerCase().split(/\s+/).filter(Boolean);
    const textOf = row => row.searchText ??=
        row.cells.map(plainValue)
            .filter(value => typeof value === "string")
            .join("\n")
            .toLowerCase();
    this.matches =
        this.rows.filter(row => words.every(word => textOf(row).includes(word)));
    this.shown = 0;
    this.body.replaceChildren();
    this.drawPage();
  }

  /** Returns the first row that it drew. */
  drawPage() {
    const page = this.matches.slice(this.shown, this.shown + RowsPerPage);
    const lines = page.map(row => this.drawRow(row));
    this.body.append(...lines.flat());
    this.shown += page.length;
    this.more.hidden = this.shown === this.matches.length;
    const total = formatCount(this.rows.length);
    this.status.textContent =
        (this.matches.length === this.rows.length
             ? `${total} in all`
             : `${formatCount(this.matches.length)} of ${total} match`) +
        (this.more.hidden ? "" : `, ${formatCount(this.shown)} shown`);
    return lines[0]?.[0];
  }

  drawRow(row) {
    const cells = this.columns.map((_, index) => this.drawCell(row, index));
    const line = element("tr", {tabindex : -1}, cells);
    if (!row.blocks)
      return [ line ];
    const content = element("td", {colspan : cells.length});
    const detail = element("tr.detail", null, content);
    const show = open => {
      this.opened[open ? "add" : "delete"](row);
      row.button.setAttribute("aria-expanded", open);
      detail.hidden = !open;
      if (open && !content.firstChild)
        content.append(...drawBlocks(row.blocks));
    };
    row.button = element("button.opener", {click : () => show(detail.hidden)},
                         [...cells[0].childNodes ]);
    cells[0].append(row.button);
    show(this.opened.has(row));
    return [ line, detail ];
  }

  drawCell(row, index) {
    const {kind, scale} = this.columns[index];
    const cell = row.cells[index];
    const node = element(`td.${kind in figureFormats ? "figure" : kind}-cell`);
    if (cell === null || cell === undefined)
      node.append(element("span.none", null, "–"));
    else if (kind === "bars")
      node.append(drawBars(cell, scale));
    else if (kind === "histogram")
      node.append(drawHistogram(cell, scale));
    else if (kind === "state")
      node.append(element("span.badge", {"data-state" : cell}, cell));
    else if (kind in figureFormats)
      node.append(figureFormats[kind](cell));
    else
      node.append(drawText(cell));
    if (kind === "heat" && cell) {
      const peers = row.cells.filter((_, i) => this.columns[i].kind === kind);
      const share = cell / Math.max(...peers);
      node.style.background = `rgb(var(--heat) / ${0.4 * share ** 3})`;
    }
    return node;
  }

  /** Opens the row with this key, or else searches for it. */
  reveal(key) {
    const row = this.rows.find(candidate => candidate.key === key);
    const isFar = this.rows.indexOf(row) >= RowsPerPage;
    this.search.value = !row ? key : isFar ? plainValue(row.cells[0]) : "";
    if (row)
      this.opened.add(row);
    else
      this.toolbar.hidden = false;
    this.redraw();
    while (this.matches.indexOf(row) >= this.shown)
      this.drawPage();
    row?.button?.focus();
    row?.button?.scrollIntoView({block : "center"});
  }
}

blockTypes.table = block => new Table(block).node;
