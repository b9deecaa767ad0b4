// The page of a job or a task, and the page of all that a search finds.

/** These pages have several tables, so each shows fewer rows at first. */
const RowsOfEachKind = 20;

/** The columns of a table, for the one job or task that the page is about. */
blockTypes.record = (block, view) => {
  const row = view[block.of];
  const columns = block.columns.map((column, index) => withReader(column, index, true)).filter(
      column => row && column.kind !== "bars" && (column.read(row) ?? null) !== null);
  const list = (className, isFigure) => element(
      `dl.${className}`, null,
      columns.filter(column => column.isFigure === isFigure)
          .map(column => element("div", null, element("dt", null, column.name, drawDoubt(column)),
                                 element("dd", null, drawCell(column, row)))));
  return row && element("div", null, list("figures", true), list("facts", false));
};

async function drawJobPage(id) {
  const found = await findById(id);
  if (!found)
    return [ "Jobs", [ element("p.text", null, `This report has no job or task ${id}.`) ] ];
  const {job, task} = found;
  const isJob = job && (!task || task.task === job.job);
  const view = {
    scope : job ? [ job.process, job.job ] : [],
    job : job && {...job, parent : isJob ? task?.parent : null},
    task : isJob ? null : task,
    rows : RowsOfEachKind
  };
  if (!job) {
    const blocks = report.job.filter(({of, type}) => of === "task" || type === "timeline");
    return [ `Task ${id}`, await drawBlocks(blocks, view) ];
  }
  const own = await Store.named("job blocks").rowsBetween(view.scope);
  // Below a task's own figures, the job's need a title.
  const common = report.job.map(block => block.of === "job" && !isJob ? {...block, title : "Its job"} : block);
  const blocks = [...common, ...own.map(row => ({...row.block, order : row.order})) ];
  return [
    [ isJob ? "Job " : `Task ${id} of job `, drawText(job.name) ],
    await drawBlocks(blocks.sort((a, b) => a.order - b.order), view)
  ];
}

async function drawFindPage(query) {
  const found = await findById(query);
  const tables = report.sections.flatMap(
      ({title, blocks}) => blocks.filter(block => block.search).map(
          block => ({...block, title : block.title ?? title, about : null})));
  return [
    [ "Found for “", drawText(query), "”" ],
    [
      found && element("div.block", null, drawFound(found)),
      ...await drawBlocks(tables, {scope : [], query, rows : RowsOfEachKind})
    ]
  ];
}
