// The replay player. Text from a domain only ever becomes a text node.
(() => {
  "use strict";
  const $ = (id) => document.getElementById(id);
  const replays = JSON.parse($("replays").textContent);
  const SIZE = 600, COLOURS = 7, LEAST_RADIUS = 10, TRAIL_STEPS = 600, MOST_GRID_LINES = 150;
  let replay, view, frame = 0, timer = null;

  const last = () => replay.captions.length - 1;
  const colourOf = (span) => "c" + (span.colour ?? 0) % COLOURS;
  const numberOf = (span) => span.agent ?? 0;

  // fitted returns a square around everything that the episode shows.
  function fitted(spans) {
    const xs = [], ys = [];
    for (const { kind, at: [x, y, w, h] } of spans) {
      if (kind === "message") continue;
      xs.push(...(kind === "line" ? [x, x + w] : [x - w / 2, x + w / 2]));
      ys.push(...(kind === "line" ? [y, y + h] : [y - h / 2, y + h / 2]));
    }
    if (!xs.length) return { Left: 0, Bottom: 0, Width: 1, Height: 1 };
    const [left, right, bottom, top] = [Math.min(...xs), Math.max(...xs), Math.min(...ys), Math.max(...ys)];
    const side = 1.25 * Math.max(right - left, top - bottom) || 1;
    return {
      Left: (left + right - side) / 2, Bottom: (bottom + top - side) / 2, Width: side, Height: side,
      Grid: 10 ** Math.floor(Math.log10(side / 4)),
    };
  }

  function viewOf({ board, spans }) {
    const b = board.Width > 0 && board.Height > 0 ? board : fitted(spans);
    const scale = SIZE / Math.max(b.Width, b.Height), width = b.Width * scale, height = b.Height * scale;
    const wrap = (at, side) => b.Torus ? at - side * Math.floor(at / side) : at;
    return {
      scale, width, height, torus: b.Torus, grid: b.Grid * scale,
      place: ({ at: [x, y] }) => [wrap(x - b.Left, b.Width) * scale, height - wrap(y - b.Bottom, b.Height) * scale],
    };
  }

  function add(tag, className, attributes, text = "") {
    const element = document.createElementNS($("board").namespaceURI, tag);
    for (const [name, value] of Object.entries({ class: className, ...attributes })) element.setAttribute(name, value);
    element.textContent = text;
    $("board").append(element);
  }

  function drawGrid() {
    if (!(view.grid >= SIZE / MOST_GRID_LINES)) return;
    let d = "";
    for (let x = view.grid; x < view.width - 1; x += view.grid) d += `M${x} 0V${view.height}`;
    for (let y = view.height - view.grid; y > 1; y -= view.grid) d += `M0 ${y}H${view.width}`;
    add("path", "grid", { d });
  }

  function drawShape(span) {
    const [x, y] = view.place(span), w = span.at[2] * view.scale, h = span.at[3] * view.scale;
    const className = `${span.kind} ${colourOf(span)}`;
    if (span.kind === "line") add("line", className, { x1: x, y1: y, x2: x + w, y2: y - h });
    else if (span.kind === "disc") add("circle", className, { cx: x, cy: y, r: w / 2 });
    else add("rect", className, { x: x - w / 2, y: y - h / 2, width: w, height: h });
  }

  // A trail that crosses an edge of a torus leaves by one side and enters by the other.
  // The more agents there are, the shorter their trails.
  function drawTrail(agent, crowd) {
    const since = frame - TRAIL_STEPS / crowd ** 1.5;
    const places = replay.spans
      .filter((s) => s.kind === "agent" && numberOf(s) === numberOf(agent) && s.frames[0] <= frame && s.frames[1] >= since)
      .map(view.place);
    const jump = (by, side) => view.torus ? side * Math.round(by / side) : 0;
    const d = places.map(([x, y], i) => {
      if (i === 0) return `M${x} ${y}`;
      const [fromX, fromY] = places[i - 1], dx = jump(x - fromX, view.width), dy = jump(y - fromY, view.height);
      return dx || dy ? `L${x - dx} ${y - dy}M${fromX + dx} ${fromY + dy}L${x} ${y}` : `L${x} ${y}`;
    }).join("");
    add("path", `trail ${colourOf(agent)}`, { d });
  }

  const radiusOf = (agent) => Math.max(agent.at[2] * view.scale / 2, LEAST_RADIUS);

  function drawAgent(agent) {
    const [x, y] = view.place(agent), r = radiusOf(agent);
    add("circle", `agent ${colourOf(agent)}`, { cx: x, cy: y, r });
    add("text", "number", { x, y, "font-size": 1.3 * r }, numberOf(agent));
  }

  function drawMessage(message, agents) {
    const ends = [numberOf(message), message.to ?? 0], text = message.text ?? "";
    const [from, to] = ends.map((n) => agents.find((a) => numberOf(a) === n));
    const item = document.createElement("li");
    item.className = colourOf(from ?? message);
    item.textContent = `${ends[0]} → ${ends[1]}: ${text}`;
    $("messages").append(item);
    if (!from || !to) return;
    const [x1, y1] = view.place(from), [x2, y2] = view.place(to);
    // The words go on the side away from the listener, so that two speakers' do not meet.
    const side = Math.sign(y1 - y2) || Math.sign(ends[0] - ends[1]) || 1;
    add("line", "message", { x1, y1, x2, y2 });
    add("text", `said ${colourOf(from)}`, { x: x1, y: y1 + side * (radiusOf(from) + 14) }, text);
  }

  function show(wanted) {
    frame = Math.max(0, Math.min(wanted, last()));
    const now = (kind) => replay.spans
      .filter((s) => s.kind === kind && s.frames[0] <= frame && frame <= s.frames[1])
      .sort((a, b) => numberOf(a) - numberOf(b));
    const agents = now("agent");
    $("board").replaceChildren();
    $("messages").replaceChildren();
    drawGrid();
    ["area", "box", "disc", "line"].flatMap(now).forEach(drawShape);
    if ($("trails").checked) agents.forEach((agent) => drawTrail(agent, agents.length));
    now("message").forEach((message) => drawMessage(message, agents));
    agents.forEach(drawAgent);
    $("frame").value = frame;
    $("step").textContent = `Step ${frame} of ${last()}`;
    $("caption").textContent = replay.captions[frame];
  }

  function pause() {
    clearInterval(timer);
    timer = null;
    $("play").textContent = "Play";
  }

  // An episode takes about ten seconds, within the rates that the eye can follow.
  function play() {
    pause();
    if (frame === last()) show(0);
    $("play").textContent = "Pause";
    timer = setInterval(() => {
      show(frame + 1);
      if (frame === last()) pause();
    }, Math.max(20, Math.min(10000 / last(), 400)) / $("speed").value);
  }

  function stepTo(wanted) {
    pause();
    show(wanted);
  }

  // A case opens at its end, where the trails tell the whole story.
  function choose() {
    replay = replays[$("case").selectedIndex];
    replay.spans ??= [];
    view = viewOf(replay);
    $("board").setAttribute("viewBox", `0 0 ${view.width} ${view.height}`);
    $("frame").max = last();
    $("outcome").textContent = replay.outcome;
    stepTo(last());
  }

  $("case").onchange = choose;
  $("play").onclick = () => timer === null ? play() : pause();
  $("back").onclick = () => stepTo(frame - 1);
  $("forward").onclick = () => stepTo(frame + 1);
  $("frame").oninput = () => stepTo(Number($("frame").value));
  $("trails").onchange = () => show(frame);
  $("speed").onchange = () => timer === null || play();
  $("player").onkeydown = (event) => {
    const button = { ArrowLeft: "back", ArrowRight: "forward", " ": "play" }[event.key];
    if (!button || event.target.matches(event.key === " " ? "button, select, input" : "select, input")) return;
    event.preventDefault();
    $(button).click();
  };
  choose();
})();
