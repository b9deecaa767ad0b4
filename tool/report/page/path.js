// A job's critical path as a picture: the whole path along the job's wall time,
// and below it a row for each step that matters, with that step's part of it.

/** Each kind of step: its name for people, and its colour. */
const stepKinds = {
  run : [ "run", "run" ],
  compile : [ "compile", "compile" ],
  compile_wait : [ "compile wait", "wait" ],
  queued : [ "queued", "queued" ],
  blocked : [ "blocked", "blocked" ],
  suspended : [ "suspended", "suspended" ]
};

function drawStretches(stretches, job) {
  return element("div.track", {role : "img"}, stretches.map(({start, length, kind}) => element("i", {
    title : `${stepKinds[kind][0]}: ${formatDuration(length)}, at ${formatDuration(start - job.start)}`,
    style : {
      left : percentOf(start - job.start, job.wall_ns),
      width : percentOf(length, job.wall_ns),
      background : `var(--${stepKinds[kind][1]})`
    }
  })));
}

/** A step stands for all those of its kind at its site. */
function drawStep(step, stretches, job) {
  const {kind, site, count, what, compiled_by} = step;
  const own = stretches.filter(each => each.kind === kind && each.site === site);
  const notes = [ what, compiled_by && `compiled by ${compiled_by}`, site ].filter(Boolean);
  return element(
      "tr", null,
      element("td.id-cell", null, stepKinds[kind][0], count > 1 && ` ×${formatCount(count)}`),
      element("td.figure-cell", null, formatDuration(step.duration_ns)),
      element("td.track-cell", null, drawStretches(own, job)),
      element("td.id-cell", null, step.task > 0 && drawText(linkToId(step.process, step.task))),
      element("td.code-cell", null, notes.map(note => element("div", null, drawText(note)))));
}

blockTypes.path = async (_, {scope, job}) => {
  const [[ totals ], steps, stretches] = await Promise.all(
      [ "totals", "steps", "stretches" ].map(name => Store.named(`path ${name}`).rowsBetween(scope)));
  if (!totals)
    return null;
  const legend = Object.entries(stepKinds).filter(([ kind ]) => totals[kind]).map(
      ([ kind, [ name, color ] ]) => [
        `${name} ${formatDuration(totals[kind])} (${formatShare(totals[kind], job.wall_ns)})`, color
      ]);
  const whole = element(
      "tr", null, element("th", {scope : "row"}, "In all"),
      element("td.figure-cell", null, formatDuration(job.wall_ns)),
      element("td.track-cell", null, drawStretches(stretches, job)),
      element("td", {colspan : 2}, drawLegend(legend)));
  return element("table.path", null,
                 element("tbody", null, whole, steps.map(step => drawStep(step, stretches, job))));
};
