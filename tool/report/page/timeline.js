// The timeline of the whole log or of one job: its view, search and selection.
// spans.js loads what is in view, and canvas.js paints it.

/** After a zoom or a pan, spans are loaded once the view has rested this long. */
const ReloadDelayMs = 60;

class Timeline {
  constructor(block, {job, scope}) {
    this.settings = new Settings(block);
    this.job = job;
    this.scope = job ? scope : WholeLog;
    /** The ends of the axis. */
    [this.first, this.last] =
        job ? [ job.origin + job.start, job.origin + job.start + job.wall_ns ]
            : [ block.from, block.to ];
    this.last = Math.max(this.last, this.first + 100);
    Object.assign(this, {lanes : [], spans : [], loads : 0});

    this.picture = new LaneCanvas(this, {
      pointerdown : event => event.target.setPointerCapture(event.pointerId),
      pointermove : event => this.onPointer(event),
      click : ({offsetX, offsetY}) => this.pin(this.picture.spanAt(offsetX, offsetY)),
      dblclick : () => this.zoomToSelected(),
      wheel : event => this.onWheel(event),
      keydown : onKeys({
        "+" : () => this.zoom(0.5),
        "=" : () => this.zoom(0.5),
        "-" : () => this.zoom(2),
        a : () => this.pan(-0.2),
        d : () => this.pan(0.2),
        n : () => this.stepToMatch(1),
        p : () => this.stepToMatch(-1),
        o : () => this.readout.querySelector("a")?.click(),
        Escape : () => this.show(this.first, Infinity),
        Enter : () => this.zoomToSelected(),
        ArrowLeft : event => this.stepAlong(-1, event.shiftKey),
        ArrowRight : event => this.stepAlong(1, event.shiftKey),
        ArrowUp : () => this.stepAcross(-1),
        ArrowDown : () => this.stepAcross(1)
      })
    });
    this.search = drawSearch(this.settings, job ? "Task, stage or site" : "Job, task, stage or site ( / )",
                             () => whileBusy(this.find(true)));
    this.onlyMatches = element("input", {
      type : "checkbox",
      change : () => {
        this.settings.set("only", this.onlyMatches.checked ? "matches" : "");
        this.layOut();
      }
    });
    this.onlyMatches.checked = Boolean(this.settings.get("only"));
    this.colorBy = element("select", {change : () => this.picture.draw()},
                           element("option", null, "job"), element("option", null, "stage"));
    this.status = element("p.status", {role : "status"});
    this.readout = element("p.readout", {role : "status"},
                           "Point at a span, or select one with a click or the arrow keys.");
    const button = (text, click) => element("button", {click}, text);
    this.node = element(
        "div.timeline", null,
        element("div.toolbar", null, this.search,
                element("label", null, this.onlyMatches, " Only matches"),
                button("Zoom in", () => this.zoom(0.5)), button("Zoom out", () => this.zoom(2)),
                button("Show all", () => this.show(this.first, Infinity)),
                job ? drawText({
                  text : "Among the other jobs",
                  href : `#timeline?q=${formatId(...scope)}`
                })
                    : element("label", null, "Colour by ", this.colorBy)),
        this.picture.node, this.readout,
        element("div.caption", null, this.status,
                drawLegend([...barParts.slice(1), ...job ? [] : [ [ "in no job", "idle" ] ] ])),
        element("p.about", null,
                "Drag to pan; Ctrl and the wheel zoom. Arrows select (far with Shift), N and P " +
                    "go to matches, Enter zooms in, O opens, Escape shows all."));
  }

  /** Shows the view that the address has, or else the task that the page is about. */
  async start(task) {
    this.shading = (await Store.named("shading").rowAt(this.scope))?.shading;
    const [from, length] = this.settings.get("view").split("_").map(Number);
    this.setView(this.first + (from || 0), length || Infinity);
    if (task)
      this.search.value ||= formatId(task.process, task.task);
    await this.find(!length);
  }

  colorKeyOf({job, job_name, name}) {
    return this.job || this.colorBy.value === "stage" ? name ?? "job" : job ? job_name : null;
  }

  /** A search for one job or task goes to it, and loads that job's spans too. */
  async find(mayMove) {
    const text = this.search.value;
    const found = text.trim() ? await findByIdOrName(text) : null;
    if (text !== this.search.value)
      return;
    this.query = text.trim() ? new Query(text) : null;
    this.found = !this.job || found?.job?.job === this.job.job ? found : null;
    const {job, task} = this.found ?? {};
    const target = task && task.task !== task.job ? task : job;
    if (target && mayMove) {
      const margin = Math.max(target.wall_ns * 0.1, 100);
      this.setView(target.origin + target.start - margin, target.wall_ns + 2 * margin);
      this.settings.set("view", "");
    }
    await this.load();
    if (target)
      this.pin(this.spans.find(span => span.task === (target.task ?? target.job) &&
                                       span.process === target.process));
  }

  matches(span) {
    const {job, task} = this.found ?? {};
    if (task && task.task !== task.job)
      return span.process === task.process && span.task === task.task;
    if (job)
      return span.process === job.process && span.job === job.job;
    return !this.query || this.query.finds([ span.name, span.job_name, span.site ]);
  }

  async load() {
    const load = ++this.loads;
    const range = [ this.from, this.from + this.length ];
    let {spans, omittedBelow} = await loadSpans(this.scope, ...range);
    const job = this.found?.job;
    if (job && omittedBelow && !this.job)
      spans = spans.filter(span => span.process !== job.process || span.job !== job.job)
                  .concat((await loadSpans([ job.process, job.job ], ...range)).spans);
    if (load !== this.loads)
      return;
    Object.assign(this, {spans, omittedBelow});
    this.layOut();
  }

  layOut() {
    for (const span of this.spans)
      span.isFaint = !this.matches(span);
    const matches = this.spans.filter(span => !span.isFaint);
    const isFiltered = this.query && this.onlyMatches.checked;
    const isShaded = this.omittedBelow && !isFiltered;
    this.lanes = layOutLanes(isFiltered ? matches : this.spans,
                             isShaded && this.shading?.lanes || []);
    this.picture.placeLanes();
    const count = `${formatCount(this.spans.length)} span${this.spans.length === 1 ? "" : "s"}`;
    this.status.textContent =
        (this.query ? `${formatCount(matches.length)} of ${count} in view match.`
                    : `${count} in view.`) +
        (this.omittedBelow ? ` Those under ${formatDuration(this.omittedBelow)} only shade a ` +
                                 "strip below their lane, until you zoom in."
                           : "");
  }

  setView(from, length) {
    this.length = Math.min(this.last - this.first, Math.max(100, length));
    this.from = Math.max(this.first, Math.min(this.last - this.length, from));
  }

  /** Resolves once the view's spans are loaded. */
  show(from, length) {
    this.setView(from, length);
    const view = [ this.from - this.first, this.length ].map(Math.round).join("_");
    this.settings.set("view", this.length < this.last - this.first ? view : "");
    this.picture.draw();
    const load = ++this.loads;
    return whileBusy(new Promise(rested => setTimeout(rested, ReloadDelayMs))
                         .then(() => load === this.loads && this.load()));
  }

  /** By default it zooms about the selection, if that is in view. */
  zoom(factor, anchor) {
    const span = this.current;
    const middle = span && (span.start + span.length / 2 - this.from) / this.length;
    anchor ??= middle > 0 && middle < 1 ? middle : 0.5;
    this.show(this.from + this.length * anchor * (1 - factor), this.length * factor);
  }

  pan(share) { return this.show(this.from + this.length * share, this.length); }

  zoomToSelected() {
    const span = this.selected;
    if (span)
      this.show(span.start - span.length * 0.1, span.length * 1.2);
  }

  onWheel(event) {
    if (!event.ctrlKey && !event.metaKey)
      return;
    event.preventDefault();
    const {labelWidth, plotWidth} = this.picture;
    this.zoom(event.deltaY > 0 ? 1.25 : 0.8, Math.max(0, event.offsetX - labelWidth) / plotWidth);
  }

  onPointer({buttons, movementX, offsetX, offsetY}) {
    if (buttons)
      return this.pan(-movementX / this.picture.plotWidth);
    const span = this.picture.spanAt(offsetX, offsetY) ?? this.pinned;
    if (span && span !== this.selected)
      this.select(span);
  }

  /** The selection, if it is in view. */
  get current() {
    const span = this.selected;
    return span && this.lanes.includes(span.lane) && span.start <= this.from + this.length &&
                   span.start + span.length >= this.from
               ? span
               : null;
  }

  /** Of the spans, the one that starts nearest to the time. */
  static nearest(spans, time) {
    const distance = span => Math.abs(span.start - time);
    return spans.reduce((best, span) => distance(span) < distance(best) ? span : best, spans[0]);
  }

  /** With nothing selected in view, any arrow selects where the view begins. */
  selectFirst() {
    this.pin(Timeline.nearest(this.lanes.flatMap(lane => lane.spans), this.from));
  }

  /** A long step is a tenth of the view. At the view's edge, it pans. */
  async stepAlong(direction, isLong) {
    const span = this.current;
    if (!span)
      return this.selectFirst();
    const target = span.start + (isLong ? direction * this.length / 10 : 0);
    const nextIn = ({spans}) => {
      const at = spans.indexOf(span);
      return at < 0 ? Timeline.nearest(spans, direction > 0 ? -Infinity : this.last)
             : direction > 0 ? spans.find((next, index) => index > at && next.start >= target)
                             : spans.findLast((next, index) => index < at && next.start <= target);
    };
    if (!nextIn(span.lane))
      await this.pan(direction / 2);
    const lane = this.lanes.find(({key}) => key === span.lane.key);
    if (lane)
      this.pin(nextIn(lane) ?? span);
  }

  stepAcross(direction) {
    const span = this.current;
    if (!span)
      return this.selectFirst();
    const lanes = this.lanes.filter(lane => lane.spans.length);
    const next = lanes[lanes.indexOf(span.lane) + direction];
    if (next)
      this.pin(Timeline.nearest(next.spans, Math.max(span.start, this.from)));
  }

  stepToMatch(direction) {
    const matches = this.spans.filter(span => !span.isFaint).sort((a, b) => a.start - b.start);
    const at = matches.indexOf(this.selected);
    this.pin(matches.at((at < 0 ? Math.min(direction, 0) : at + direction) % matches.length));
  }

  /** The readout returns to a pinned span when the pointer leaves another. */
  pin(span) {
    this.pinned = span;
    if (!span)
      return;
    this.picture.scrollToLane(span.lane);
    this.select(span);
  }

  select(span) {
    this.selected = span;
    const {kind, name, process, task, job} = span;
    this.readout.replaceChildren(element(
        "span", null, `${kind} `, name !== null && [ drawText(name), " " ],
        task > 0 && [ kind === "job" || kind === "task" ? "" : "in task ",
                      drawText(linkToId(process, task)), " " ],
        job > 0 && [ kind === "job" ? "" : "of job ", drawText(linkToId(process, job, span.job_name)) ],
        `: ${span.open ? "at least " : ""}${formatDuration(span.length)}, ` +
            `at ${formatDuration(Math.max(0, span.start - this.first))} on ${span.lane.name}`,
        span.site && [ ", from ", element("code", null, drawText(span.site)) ]));
    this.picture.draw();
  }
}

blockTypes.timeline = async (block, view) => {
  const timeline = new Timeline(block, view);
  await timeline.start(view.task);
  return timeline.node;
};
