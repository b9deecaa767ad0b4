// Reads the stores that tool/report/data writes: sorted rows, in shards that
// are loaded when they are first needed. A row is an object with the store's
// fields. A key is a list of the first fields' values, and a shorter key stands
// for all that start with it.

/** At 8,192 rows each, these take up to about 100 MB once they are decoded. */
const MostShardsKept = 64;

let pendingWork = 0;

/** Marks the page as busy until the promise settles. */
function whileBusy(promise) {
  const count = change => document.querySelector("main").setAttribute(
      "aria-busy", (pendingWork += change) > 0);
  count(1);
  return promise.finally(() => count(-1));
}

/** Each shard's columns, from its script's run until its load event. */
const arrivedShards = new Map();
globalThis.receiveShard = (name, columns) => arrivedShards.set(name, columns);

function loadColumns(name) {
  const inPage = document.getElementById(`shard-${name}`);
  if (inPage)
    return Promise.resolve(JSON.parse(inPage.textContent));
  const src = `files/data/${name}.js`;
  return new Promise((resolve, reject) => {
    const settle = () => {
      script.remove();
      if (arrivedShards.has(name))
        resolve(arrivedShards.get(name));
      else
        reject(new Error(
            `${src} is missing or damaged. This report is too large for one ` +
            "file, so index.html needs the folder that it was written to. " +
            "If the report has been written again, reload the page."));
      arrivedShards.delete(name);
    };
    const script = element("script", {src, load : settle, error : settle});
    document.head.append(script);
  });
}

/** The encoding is described in data/Shard.h. */
function decodeRows(fields, columns, count) {
  const blank = Object.fromEntries(fields.map(field => [field, null]));
  const rows = Array.from({length : count}, () => ({...blank}));
  columns.forEach(({runs, values, wide}, index) => {
    const field = fields[index];
    let at = 0, sum = wide ? 0n : 0;
    for (const run of runs) {
      const isRepeated = Array.isArray(run);
      const difference = isRepeated ? run[0] : run;
      const end = at + (isRepeated ? run[1] : 1);
      for (; difference !== null && at < end; ++at) {
        sum = wide ? BigInt.asIntN(64, sum + BigInt(difference)) : sum + difference;
        rows[at][field] = values ? values[sum] : Number(sum);
      }
      at = end;
    }
  });
  return rows;
}

/** Promises of columns by the shard's name, the least recently used first. */
const keptShards = new Map();

class Shard {
  constructor(fields, [ name, count, ...firstKey ]) {
    Object.assign(this, {fields, name, count, firstKey});
  }

  columns() {
    const columns = keptShards.get(this.name) ?? loadColumns(this.name);
    keptShards.delete(this.name);
    keptShards.set(this.name, columns);
    if (keptShards.size > MostShardsKept)
      keptShards.delete(keptShards.keys().next().value);
    return columns;
  }

  async rows() {
    const columns = await this.columns();
    return columns.rows ??= decodeRows(this.fields, columns, this.count);
  }

  /** Much quicker than decoding the rows to look at them. */
  async hasText(test) {
    return (await this.columns()).some(({values}) => values?.some(
        value => typeof value === "string" && test(value)));
  }
}

/** The number of items at the start of the list that pass the test. */
function partitionPoint(list, test) {
  let low = 0;
  for (let high = list.length; low < high;) {
    const middle = (low + high) >> 1;
    if (test(list[middle]))
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

/** Negative, zero or positive, as the values are before, in or after the key. */
function compareToKey(valueAt, key) {
  for (let index = 0; index < key.length; ++index)
    if (valueAt(index) !== key[index])
      return valueAt(index) < key[index] ? -1 : 1;
  return 0;
}

class Store {
  static #all = new Map();

  /** A store that the report lacks is empty. */
  static named(name) {
    if (!Store.#all.has(name))
      Store.#all.set(name, new Store(report.stores[name] ?? {}));
    return Store.#all.get(name);
  }

  constructor({fields = [], shards = []}) {
    this.fields = fields;
    this.shards = shards.map(entry => new Shard(fields, entry));
  }

  /** Those that may hold rows from the one key to the other. */
  shardsBetween(low, high = low) {
    const order = (shard, key) => compareToKey(at => shard.firstKey[at], key);
    const first = partitionPoint(this.shards, shard => order(shard, low) < 0);
    const end = partitionPoint(this.shards, shard => order(shard, high) <= 0);
    return this.shards.slice(Math.max(0, first - 1), end);
  }

  #order(row, key) { return compareToKey(at => row[this.fields[at]], key); }

  async rowsOf(shard, low, high = low) {
    const rows = await shard.rows();
    return rows.slice(partitionPoint(rows, row => this.#order(row, low) < 0),
                      partitionPoint(rows, row => this.#order(row, high) <= 0));
  }

  async rowsBetween(low, high = low) {
    const shards = this.shardsBetween(low, high);
    return (await Promise.all(shards.map(shard => this.rowsOf(shard, low, high))))
        .flat();
  }

  /** Loads two shards at most. */
  async count(key) {
    const shards = this.shardsBetween(key);
    const isPartial = index =>
        key.length && (index === 0 || index === shards.length - 1);
    const counts = await Promise.all(shards.map(
        async (shard, index) => isPartial(index)
                                    ? (await this.rowsOf(shard, key)).length
                                    : shard.count));
    return counts.reduce((sum, count) => sum + count, 0);
  }

  /** The last row that is not after the key. */
  async rowUpTo(key) {
    const rows = await this.shardsBetween(key).at(-1)?.rows() ?? [];
    return rows[partitionPoint(rows, row => this.#order(row, key) <= 0) - 1];
  }

  async rowAt(key) {
    const row = await this.rowUpTo(key);
    return row && !this.#order(row, key) ? row : undefined;
  }
}
