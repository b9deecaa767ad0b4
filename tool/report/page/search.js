// What a search finds, and how jobs and tasks are found by id or by name.

/** As in the commands: "*", "?", "[a-z]", "[!a-z]" and "\" to escape. */
function globTest(glob) {
  const pieces = glob.match(/\\.|\[[!^]?.[^\]]*\]|./gsu);
  const testOf = piece => {
    if (piece === "?")
      return () => true;
    if (piece[0] !== "[" || piece.length === 1)
      return character => character === piece.replace(/^\\(?=.)/s, "");
    const [, negated, set] = piece.match(/^\[([!^](?=..))?(.*)\]$/s);
    const ranges = set.match(/.-.|./gsu).map(range => [...range]);
    return character => !negated === ranges.some(
        range => range[0] <= character && character <= range.at(-1));
  };
  const tests = pieces.map(piece => piece === "*" ? null : testOf(piece));
  // A regular expression could take exponential time over several stars.
  return text => {
    const characters = [...text ];
    let next = 0, at = 0, star = -1, retry = 0;
    while (at < characters.length) {
      if (tests[next] === null)
        [star, retry] = [ ++next, at ];
      else if (tests[next]?.(characters[at]))
        [next, at] = [ next + 1, at + 1 ];
      else if (star >= 0)
        [next, at] = [ star, ++retry ];
      else
        return false;
    }
    return tests.slice(next).every(test => test === null);
  };
}

/** Lower is better. */
const Match = {Exact : 0, ExactElsewhere : 1, Partial : 2, None : 3};

/**
 * A query finds texts of which one matches it as a glob, or which together hold
 * all its words. Case is ignored, but an exact match ranks higher.
 */
class Query {
  constructor(text) {
    this.text = text;
    this.lower = text.trim().toLowerCase();
    this.words = this.lower.split(/\s+/);
    this.glob = /[*?[]/.test(text) ? globTest(this.lower) : () => false;
  }

  /** Whether a row that has this text could be found for it. */
  concerns(text) {
    const lower = text.toLowerCase();
    return lower.includes(this.words[0]) || this.glob(lower);
  }

  /** The first of the texts is the name. Ids are found only as a whole. */
  rank(texts, ids = []) {
    if (texts[0] === this.text || ids[0] === this.lower)
      return Match.Exact;
    const lower = texts.map(text => text?.toLowerCase() ?? "");
    if (lower.includes(this.lower) || ids.includes(this.lower))
      return Match.ExactElsewhere;
    return this.words.every(word => lower.some(text => text.includes(word))) ||
                   lower.some(this.glob)
               ? Match.Partial
               : Match.None;
  }

  finds(texts, ids) { return this.rank(texts, ids) !== Match.None; }
}

/** A row's ids are numbers in its own process. A larger one names another too. */
const IdsPerProcess = 2 ** 36;

const resolveId = (process, number) =>
    number < IdsPerProcess ? [ process, number ]
                           : [ Math.floor(number / IdsPerProcess) - 1, number % IdsPerProcess ];

function formatId(rowProcess, field) {
  const [process, number] = resolveId(rowProcess, field);
  return `t${number}${process ? `@${process + 1}` : ""}`;
}

const linkToId = (process, number, text = formatId(process, number)) =>
    ({text, href : `#jobs/${formatId(process, number)}`});

function parseId(text) {
  const [, number, process = 1] = text.trim().match(/^t(\d+)(?:@(\d+))?$/) ?? [];
  return number && [ process - 1, Number(number) ];
}

/**
 * Gives {job, task}, or null if the text is no id in this log. A job's id is
 * that of its own task. Work in no job has no job, and a job whose tasks were
 * only counted may have no task.
 */
async function findById(text) {
  const [process, number] = parseId(text) ?? [];
  if (!number)
    return null;
  const owner = await Store.named("owners").rowUpTo([ process, number ]);
  const scope = owner && resolveId(process, owner.job);
  const task = owner && await Store.named("tasks").rowAt(
                            [...scope, scope[0] === process ? number : number + (process + 1) * IdsPerProcess ]);
  const job = await Store.named("jobs by id").rowAt(task ? scope : [ process, number ]);
  return task || job ? {job, task} : null;
}

/** As findById, but also for the name of a job, if no other job has it. */
async function findByIdOrName(text) {
  const found = await findById(text);
  if (found)
    return found;
  const byName = Store.named("jobs");
  const shards = byName.shardsBetween([ text ]);
  const named = shards.length > 2
                    ? []
                    : (await Promise.all(shards.map(shard => shard.rows())))
                          .flat()
                          .filter(job => job.name === text);
  return named.length === 1 ? {job : named[0]} : null;
}

/** Says what an id stands for, with a link to its page. */
function drawFound({job, task}) {
  const isJob = !task || task.task === task.job;
  const {process} = task ?? job;
  return [
    drawText(linkToId(process, isJob ? job?.job ?? task.task : task.task)),
    isJob ? " is the job " : job ? " is a task of the job " : " is a task in no job",
    job && drawText(linkToId(process, job.job, job.name || "(no name)"))
  ];
}
