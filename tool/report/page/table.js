// Tables that search and sort. rows.js picks the rows; a long search shows what
// it has found so far, and stops when the reader asks for something else.

/** Shorter tables have no search box unless they ask for one. */
const RowsWorthSearching = 15;
/** Text up to the first length is never wrapped, and past the second is long. */
const LongestUnbrokenText = 16, LongestNarrowText = 40;
/** Estimates in pixels. A column of another kind is as wide as a figure. */
const Widths = {character : 7.5, padding : 16, figure : 80, bars : 115, histogram : 300, margins : 285};
const LongColumn = {narrowest : 110, widest : 310, lines : 3};
/** While a long search goes on, its rows are drawn this often. */
const RedrawIntervalMs = 250;

const widthOfText = length => length * Widths.character + Widths.padding;
/** Of a cell's text; 0 if it is not text. */
const lengthOf = (column, row) => typeof column.value(row) === "string" ? column.value(row).length : 0;

class Table {
  constructor(block, view, total) {
    Object.assign(this, {block, view, total, searches : 0});
    this.settings = new Settings(block);
    // On a job's page, every row has the same job and process.
    const isAlike = ({kind, field}) => field === "process_name"
                                           ? view.scope.length || report.processes < 2
                                           : view.scope.length && kind === "job";
    this.columns = block.columns.map((column, index) => withReader(column, index, block.store)).filter(column => !isAlike(column));
    this.rowsAtFirst = view.rows ?? RowsAtFirst;
    this.limit = Number(this.settings.get("rows")) || this.rowsAtFirst;
    const sort = this.settings.get("sort") || (block.sort ? `-${block.sort}` : "");
    const column = this.columns.find(({name}) => name && name === sort.replace(/^-/, ""));
    this.sort = column && {column, descending : sort[0] === "-"};

    this.headers = this.columns.map(column => this.drawHeader(column));
    this.body = element("tbody");
    this.status = element("span.status", {role : "status"});
    this.found = element("p.found");
    this.more = element("button.more", {click : () => this.showMore()}, "Show more");
    this.search = drawSearch(this.settings, "Search ( / )", () => this.setLimit(this.rowsAtFirst));
    // The page of all that a search finds has one box for all its tables.
    this.search.hidden = view.query !== undefined;
    this.search.value = view.query ?? this.search.value;
    const toolbar = element("div.toolbar", null, this.search, this.status);
    toolbar.hidden = !block.search && !this.search.value && total <= RowsWorthSearching;
    this.grid = element("table", null,
                        element("thead", null, element("tr", null, this.headers)),
                        this.body);
    this.node = element("div.table", null, toolbar, this.found,
                        element("div.scroll", null, this.grid), this.more);
  }

  drawHeader(column) {
    const {name, kind} = column;
    if (kind === "histogram")
      column.scale = histogramRange(this.block.rows.map(column.read));
    const content =
        kind === "bars" ? drawLegend(barParts)
        : kind === "histogram"
            ? [ name, drawHistogramAxis(column.scale) ]
            : element("button", {click : () => this.sortBy(column)}, name, drawDoubt(column));
    return element(`th.${cellClass(column)}`, {scope : "col"}, content);
  }

  /** Figures sort largest first and text A to Z; a second press reverses. */
  sortBy(column) {
    const descending =
        column === this.sort?.column ? !this.sort.descending : column.isFigure;
    this.sort = {column, descending};
    this.settings.set("sort", `${descending ? "-" : ""}${column.name}`);
    this.refresh();
  }

  setLimit(limit) {
    this.limit = limit;
    this.settings.set("rows", limit === this.rowsAtFirst ? "" : limit);
    return this.refresh();
  }

  async showMore() {
    const shown = this.body.children.length;
    await this.setLimit(Math.max(RowsAtFirst, 2 * this.limit));
    this.body.children[shown]?.focus();
  }

  /** Resolves once the first rows are drawn. */
  refresh() {
    return new Promise(drawn => whileBusy(this.fill(drawn)).finally(drawn));
  }

  async fill(drawn) {
    const search = ++this.searches;
    const isWanted = () => search === this.searches && this.settings.isCurrent;
    const {block, view, columns, sort, limit} = this;
    const text = this.search.value;
    const found = block.store && !this.search.hidden && await findById(text);
    if (isWanted())
      this.found.replaceChildren(...found ? [ element("span", null, drawFound(found)) ] : []);
    let drawnAt = -Infinity;
    for await (const picked of pickRows(block, view.scope, columns, {text, sort, limit})) {
      if (!isWanted())
        return;
      if (!picked.isLast && performance.now() < drawnAt + RedrawIntervalMs)
        continue;
      this.draw(picked, text.trim() ? picked.matches : null);
      drawnAt = performance.now();
      if (picked.isLast || text)
        drawn();
    }
  }

  /** Matches is null if there is no search. */
  draw({rows, progress, isLast}, matches) {
    this.columns.forEach((column, index) => {
      const header = this.headers[index];
      if (column === this.sort?.column)
        header.setAttribute("aria-sort", this.sort.descending ? "descending" : "ascending");
      else
        header.removeAttribute("aria-sort");
      if (column.kind === "bars")
        column.scale = rows.reduce((most, row) => Math.max(most, column.read(row)[0]), 0);
    });
    // Drawing the same rows again would take the focus from one of them.
    if (rows.length !== this.shown?.length || rows.some((row, at) => row !== this.shown[at])) {
      this.fitLongText(rows);
      this.body.replaceChildren(...rows.map(row => this.drawRow(row)));
    }
    this.shown = rows;
    this.grid.hidden = !rows.length;
    this.more.hidden = !isLast || rows.length === (matches ?? this.total);
    const total = formatCount(this.total);
    this.status.textContent =
        (matches === null ? `${total} in all`
                          : `${isLast && progress < 1 ? "At least " : ""}` +
                                `${formatCount(matches)} of ${total} match`) +
        (!isLast            ? `, ${formatShare(progress, 1)} read…`
         : this.more.hidden ? ""
                            : `, ${formatCount(rows.length)} shown`);
  }

  /**
   * Columns of long text share the room that the others leave, and fold their
   * text sooner if that is little, so that no figure is pushed off the screen.
   */
  fitLongText(rows) {
    const long = [];
    let room = innerWidth - Widths.margins;
    for (const column of this.columns) {
      const length = rows.reduce((most, row) => Math.max(most, lengthOf(column, row)), 0);
      const cells = length ? widthOfText(Math.min(length, LongestUnbrokenText))
                           : Widths[column.kind] ?? Widths.figure;
      if (length > LongestNarrowText)
        long.push(column);
      else
        room -= Math.max(cells, widthOfText(column.name.length));
    }
    const width = Math.min(Math.max(room / long.length, LongColumn.narrowest), LongColumn.widest);
    this.grid.style.setProperty("--long", `${long.length && width}px`);
    for (const column of this.columns)
      column.longest = long.includes(column) && width < LongColumn.widest
                           ? Math.floor(LongColumn.lines * (width - Widths.padding) / Widths.character)
                           : undefined;
  }

  drawRow(row) {
    // A row that has no skew is no comparison, so no cell of it stands out.
    const isCompared = this.columns.every(column => column.kind !== "ratio" || column.read(row));
    const heat = this.columns.filter(({kind}) => kind === "heat" && isCompared);
    const hottest = Math.max(...heat.map(column => column.read(row)));
    const shade = column => heat.includes(column) && column.read(row) ? {
      style : {background : `rgb(var(--heat) / ${0.4 * (column.read(row) / hottest) ** 3})`}
    } : null;
    // Long text needs a wide column, or it would make its row many lines tall.
    const widthOf = column => lengthOf(column, row) > LongestNarrowText      ? ".long"
                              : lengthOf(column, row) <= LongestUnbrokenText ? ".short"
                                                                             : "";
    return element("tr", {tabindex : -1},
                   this.columns.map(column => element(`td.${cellClass(column)}${widthOf(column)}`,
                                                      shade(column),
                                                      drawCell(column, row))));
  }
}

blockTypes.table = async (block, view) => {
  const total = block.store ? await Store.named(block.store).count(view.scope)
                            : block.rows.length;
  if (block.store && !total)
    return null;
  const table = new Table(block, view, total);
  await table.refresh();
  return table.node;
};
