// Loads the spans that a timeline shows, and lays them out in lanes.
//
// sections/Timeline.cpp stores spans by scope, by class of length and by start.
// A view takes whole classes, longest first, until it would have too many
// spans. So zooming in brings back every span, and no view loads much.

/** A span of class C is shorter than 2 ** (3 * C + 2) ns. */
const LongestClass = 20;
/** No fewer than Digest::SmallScope: a small scope has no shading to fall back on. */
const MostSpansInView = 50000;
/** The scope of the whole log. */
const WholeLog = [ 0, 0 ];
/** Deeper spans share the last row. */
const MostSpanRows = 16;
/** In the order in which spans of equal times nest. */
const SpanKinds = [ "job", "task", "compile", "wait", "blocked", "phase" ];

/** Gives the spans, and the length below which some were left out, or 0. */
async function loadSpans(scope, from, to) {
  const store = Store.named("spans");
  let spans = [];
  for (let size = LongestClass; size >= 0; --size) {
    const bound = 2 ** (3 * size + 2);
    const low = [...scope, -size, from - bound ], high = [...scope, -size, to ];
    const surely = store.shardsBetween(low, high).slice(1, -1).reduce(
        (sum, shard) => sum + shard.count, spans.length);
    const more = surely > MostSpansInView
                     ? null
                     : (await store.rowsBetween(low, high))
                           .filter(span => span.start + span.length >= from);
    if (!more || spans.length + more.length > MostSpansInView)
      return {spans, omittedBelow : bound};
    spans = spans.concat(more);
  }
  return {spans, omittedBelow : 0};
}

/** Each lane has its spans by start, and each span gets its `lane` and `row`. */
function layOutLanes(spans, shadings) {
  const lanes = new Map();
  const laneOf = ({process, process_name, thread}) => {
    const key = process * 2 ** 32 + thread;
    if (!lanes.has(key)) {
      const name = (report.processes > 1 ? `${process_name} · ` : "") +
                   (thread ? `thread ${thread}` : "other threads");
      lanes.set(key, {key, name, spans : [], rows : 0});
    }
    return lanes.get(key);
  };
  for (const span of spans)
    (span.lane = laneOf(span)).spans.push(span);
  for (const shading of shadings)
    laneOf(shading).busy = shading.busy;
  for (const lane of lanes.values()) {
    lane.spans.sort((a, b) => a.start - b.start || b.length - a.length ||
                              SpanKinds.indexOf(a.kind) - SpanKinds.indexOf(b.kind));
    const openUntil = [];
    for (const span of lane.spans) {
      while (openUntil.at(-1) <= span.start)
        openUntil.pop();
      span.row = Math.min(openUntil.length, MostSpanRows - 1);
      openUntil.push(span.start + span.length);
      lane.rows = Math.max(lane.rows, span.row + 1);
    }
  }
  return [...lanes.values() ].sort((a, b) => a.key - b.key);
}
