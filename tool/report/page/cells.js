// Reads a table's cells from its rows, and draws each kind of cell. A row is a
// list of cells or, in a stored table, an object with the store's fields.

const barParts = [
  [ "run", "run" ], [ "compile", "compile" ], [ "compile wait", "wait" ], [ "blocked", "blocked" ]
];

/**
 * The other parts lie within the run time. A wait inside a compile counts as
 * both, so blocked time gets at most the room that compiling leaves.
 */
function drawBars([ run, compile, wait, blocked ], longest) {
  const rest = Math.max(0, run - compile - wait);
  const widths = [ Math.max(0, rest - blocked), compile, wait, Math.min(rest, blocked) ];
  const label = `run ${formatDuration(run)}, of which compile ${formatDuration(compile)}, ` +
                `compile wait ${formatDuration(wait)} and blocked ${formatDuration(blocked)}`;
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
  const drawBucket = ([ from, to, count, href ]) => element(href ? "a" : "i", {
    href,
    title : `${formatCount(count)} from about ${formatDuration(from)} to ` +
                formatDuration(to) + (href ? "; opens the slowest" : ""),
    style : {
      left : percentOf(position(from), high - low),
      width : percentOf(position(to) - position(from), high - low),
      height : percentOf(count, tallest)
    }
  });
  return element("div.histogram", {
    role : "group",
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

/** The column, with `read(row)` to give its cell. */
function withReader(column, index, isStored) {
  const {kind, prefix} = column;
  const field = isStored && column.field;
  const plain = field ? row => row[field] : row => row[index];
  const linked = linkOf => row => plain(row) === null ? null : linkOf(row, plain(row));
  const readers = {
    id : row => row[field] ? linkToId(row.process, row[field]) : null,
    job : linked((row, name) => linkToId(row.process, row.job, name || "(no name)")),
    link : linked((row, text) => ({text, href : row.href})),
    bars : row => [row.run_ns, row.compile_ns, row.compile_wait_ns, row.blocked_ns]
  };
  const search = linked((_, text) => ({text, href : prefix + encodeURIComponent(text)}));
  return {
    ...column,
    isFigure : kind in figureFormats,
    /** What is searched and sorted by, which must be quick for millions of rows. */
    value : field ? plain : row => plainValue(row[index]),
    read : prefix ? search : field && readers[kind] || plain
  };
}

const cellClass = ({isFigure, kind}) => `${isFigure ? "figure" : kind}-cell`;

/** The times that a job or task adds to for as long as it is unfinished. */
const TimesThatGrow = [ "wall_ns", "run_ns", "blocked_ns", "age_ns" ];
const LinesAtFirst = 6;

function drawLines(lines) {
  const draw = some => some.map(line => element("div", null, drawText(line)));
  const rest = lines.slice(LinesAtFirst);
  return element("div", null, draw(lines.slice(0, LinesAtFirst)),
                 rest.length > 0 && drawUnfold(`${formatCount(rest.length)} more`, () => draw(rest)));
}

/** A column of bars or histograms needs its `scale`. */
function drawCell(column, row) {
  const {kind, scale} = column;
  const cell = column.read(row);
  if (cell === null || cell === undefined)
    return element("span.none", null, "–");
  if (kind === "bars")
    return drawBars(cell, scale);
  if (kind === "histogram")
    return drawHistogram(cell, scale);
  if (kind === "state")
    return element("span.badge", {"data-state" : cell}, cell);
  if (kind === "lines")
    return drawLines(cell.split("\n"));
  const isCut = row.at_least && TimesThatGrow.includes(column.field);
  return column.isFigure ? formatFigure(column, cell, isCut) : drawText(cell, column.longest);
}
