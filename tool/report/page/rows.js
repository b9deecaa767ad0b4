// Picks the rows that a table shows: the best matches of a search, in the order
// of a column. It reads them a batch at a time and keeps only those that lead,
// so a table of ten million rows needs no more memory than a short one.

/** As many as sections/StoredTable.cpp keeps of each column's leaders. */
const RowsAtFirst = 100;
/** An unsorted search reads on through this many batches to count its matches. */
const BatchesWorthCounting = 32;

const {compare : compareText} = new Intl.Collator("en", {numeric : true});

/** Ranks a row. "NAME=TEXT" finds the rows with just that text in that column. */
function rankerOf(text, columns) {
  const [, name, wanted] = text.match(/^([\w ]+)=(.*)$/s) ?? [];
  const only = columns.find(
      column => !column.isFigure && column.name.toLowerCase() === name);
  const ofKinds = (...kinds) => columns.filter(({kind}) => kinds.includes(kind));
  const texts = ofKinds("text", "code", "state", "job", "link", "lines");
  const ids = parseId(wanted ?? text) ? ofKinds("id") : [];
  const idOf = (column, row) => formatId(row.process, column.value(row));
  if (only) {
    const isId = ids.includes(only);
    const isWanted = value => value?.length === wanted.length && onOneLine(value) === wanted;
    // A row's name may itself look like such a search, as the key "key=a" does.
    return {
      rank : row => texts[0]?.value(row) === text                      ? Match.Exact
                    : isWanted(isId ? idOf(only, row) : only.value(row)) ? Match.ExactElsewhere
                                                                         : Match.None,
      concerns : isId ? null : value => value === text || isWanted(value)
    };
  }
  const query = new Query(text);
  return {
    rank : row => query.rank(texts.map(column => column.value(row)),
                             ids.map(column => idOf(column, row))),
    concerns : ids.length ? null : value => query.concerns(value)
  };
}

/** Nulls come last either way. */
function orderOf({column, descending}) {
  const compare =
      column.isFigure || column.kind === "id" ? (a, b) => a - b : compareText;
  return (rowA, rowB) => {
    const a = column.value(rowA), b = column.value(rowB);
    return a === null || b === null ? (a === null) - (b === null)
           : descending             ? compare(b, a)
                                    : compare(a, b);
  };
}

/** Functions that each load some rows. Together they give all that can lead. */
async function batchesOf(block, scope, {text, ranker, sort, limit}) {
  if (!block.store)
    return [ () => block.rows ];
  let store = Store.named(block.store);
  if (!text && sort?.descending && limit <= RowsAtFirst &&
      [ "count", "duration" ].includes(sort.column.kind)) {
    const leaders =
        Store.named(`${block.store} leaders${scope.length ? " by job" : ""}`);
    if (await leaders.count(scope))
      store = leaders;
  }
  // Where rows are in order of name, the exact matches are read first.
  const byName = text && typeof store.shards[0]?.firstKey[0] === "string";
  const shards = new Set([
    ...byName ? store.shardsBetween([ text ]) : [], ...store.shardsBetween(scope)
  ]);
  return [...shards ].map(
      shard => async () => ranker?.concerns && !await shard.hasText(ranker.concerns)
                               ? []
                               : store.rowsOf(shard, scope));
}

/**
 * After each batch, yields {rows, matches, progress, isLast}. Progress is the
 * part that has been read, which is below 1 if the rest could change no row.
 */
async function* pickRows(block, scope, columns, {text, sort, limit}) {
  text = text.trim() && text;
  const ranker = text ? rankerOf(text, columns) : null;
  const batches = await batchesOf(block, scope, {text, ranker, sort, limit});
  const order = sort ? orderOf(sort) : () => 0;
  const compare = (a, b) => a.rank - b.rank || order(a.row, b.row);
  let best = [], matches = 0;
  for (const [index, load] of batches.entries()) {
    const worst = best[limit - 1];
    for (const row of await load()) {
      const entry = {row, rank : ranker?.rank(row) ?? Match.Exact};
      if (entry.rank === Match.None)
        continue;
      ++matches;
      if (!worst || compare(entry, worst) < 0)
        best.push(entry);
    }
    best = best.sort(compare).slice(0, limit);
    const read = index + 1;
    const isLast = read === batches.length ||
                   !sort && matches > limit && (!text || read >= BatchesWorthCounting);
    yield {
      rows : best.map(entry => entry.row),
      matches,
      progress : read / batches.length,
      isLast
    };
    if (isLast)
      return;
  }
}
