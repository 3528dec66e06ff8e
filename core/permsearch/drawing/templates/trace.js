// Step 0 is the start, step n shows a search after its nth expansion, and one more shows its end.
const PACE = 900; // milliseconds a step, or less if playing would take over a minute
const ROWS = 8; // of a frontier that are listed
const searches = JSON.parse(element("searches").textContent);
const count = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

// Turns the rows that tracing/page.py wrote into nodes, and deals them out to their passes.
function unpack(search, panel) {
  const nodes = [];
  for (const [state, up, move, g, h, priority, place, backward, opened, closed, fate] of search.nodes) {
    const parent = nodes[up] ?? null, depth = parent ? parent.depth + 1 : 0;
    const lines = search.texts[state];
    nodes.push({ state, lines, parent, depth, move, g, h, priority, place, backward, opened, closed, fate });
  }
  let taken = 0;
  const passes = search.passes.map(([bound, size]) => {
    const own = nodes.slice(taken, (taken += size)), expanded = own.filter((node) => node.fate === "expanded");
    return { bound, nodes: own, size: expanded.length, first: (own[0]?.opened ?? 0) + 1 };
  });
  const equals = (value) => nodes.every((node) => node.priority === value(node));
  const columns = [["g", (node) => node.g]];
  if (nodes.some((node) => node.h !== null)) {
    columns.push(["h", (node) => node.h], ["g + h", (node) => node.g + Number(node.h)]);
  }
  let key = columns.find(([, value]) => equals(value)); // what the frontier is sorted by
  if (!key && !equals(() => null)) columns.push((key = ["priority", (node) => node.priority]));
  const part = (name) => panel.querySelector(`.${name}`);
  const sides = nodes.some((node) => node.backward) ? [0, 1] : nodes.length ? [0] : [];
  part("trees").append(...sides.map(() => make("div", { class: "tree" })));
  part("trees").hidden = !sides.length;
  for (const pass of passes.filter((each) => each.bound !== null)) {
    const label = `bound ${figure(pass.bound)}: ${count(pass.size, "expansion")}`;
    part("passes").append((pass.chip = make("button", { "data-step": pass.first }, label)));
  }
  const path = new Set(search.path.map((number) => nodes[number]));
  return { ...search, nodes, passes, path, columns, key, sides, part };
}

function frontierTable(search, side, waiting, step) {
  const which = search.sides.length > 1 ? ["Forward frontier", "Backward frontier"][side] : "Frontier";
  const caption = search.ordered ? which : "Generated, and not expanded";
  const cells = (tag, first, text) => [first, ...search.columns.map((column) =>
    make(tag, { class: column === search.key ? "key" : null }, text(column)))];
  const listed = waiting.toSorted((a, b) => a.place - b.place).slice(0, ROWS / search.sides.length);
  const rows = listed.map((node) => make(
    "tr", { class: step && node.opened === step && node.parent ? "new" : null },
    ...cells("td", make("td", { class: "state" }, named(node)), ([, value]) =>
      value(node) === null ? "" : figure(value(node))),
  ));
  const more = waiting.length - listed.length;
  if (more) rows.push(make("tr", {}, make("td", { class: "faint" }, `and ${more.toLocaleString("en")} more`)));
  return make(
    "table", { class: "frontier", "data-size": waiting.length },
    make("caption", {}, `${caption}: ${waiting.length.toLocaleString("en")}`),
    make("tr", {}, ...cells("th", make("th", {}, search.ordered ? "next first" : "state"), ([name]) => name)), ...rows,
  );
}

// What happens at this step, in a sentence or two.
function told(search, step, current, nodes) {
  if (step > search.recorded) {
    const moves = search.moves && search.moves.length < 200 ? ` ${search.moves}` : "";
    return `${count(search.total, "expansion")}. ${search.verdict}${moves}`;
  }
  if (!current) {
    return search.ordered ? "Nothing has been expanded yet."
      : "This strategy does not tell its frontier, so the page lists what it has generated.";
  }
  const joined = nodes.filter((node) => node.opened === step && node.parent).length;
  const closed = (fate) => nodes.filter((node) => node.closed === step && node.fate === fate).length;
  const values = `g = ${figure(current.g)}${current.h === null ? "" : ` and h = ${figure(current.h)}`}`;
  return [
    `Expand ${named(current)}${current.backward ? " backward" : ""}, with ${values}.`,
    joined ? `${count(joined, "node")} added.` : "",
    closed("replaced") ? `${count(closed("replaced"), "earlier way")} replaced.` : "",
    closed("dropped") ? `${closed("dropped")} cut off.` : "",
  ].join(" ");
}

function draw(search, asked) {
  const step = Math.min(asked, search.recorded + 1), ended = step > search.recorded;
  const { part, passes } = search, time = Math.min(step, search.recorded);
  const pass = passes.findLast((each) => each.first <= step && (each.size || ended)) ?? passes[0];
  const nodes = pass.nodes.filter((node) => node.opened <= time);
  const current = nodes.find((node) => node.fate === "expanded" && node.closed === step);
  const trail = new Set();
  for (let node = current; node; node = node.parent) trail.add(node);
  for (const node of nodes) {
    node.status = node.closed !== null && node.closed <= time ? node.fate : "waiting";
    node.expandedBy = node.status === "expanded" ? node.closed : null;
    const solves = ended && search.path.has(node);
    node.look = solves ? "solution" : node === current ? "now" : node.status;
    node.edge = solves ? "solution" : trail.has(node) ? "now" : "plain";
  }
  for (const each of passes) each.chip?.setAttribute("aria-current", each === pass && "step");
  part("told").textContent = told(search, step, current, nodes);
  part("told").classList.toggle("solved", ended && search.solved);
  const reached = [...search.path].findLast((node) => search.sides.length === 1 || node.backward && !node.parent);
  const shown = current ?? (ended ? reached : nodes[0]);
  const rows = shown?.lines.length > 1 ? make("div", { class: "state" }, shown.lines.join("\n")) : "";
  part("current").replaceChildren((shown && board(search.boards, shown, [280, 130])) ?? rows);
  part("frontiers").replaceChildren();
  for (const side of search.sides) {
    const own = nodes.filter((node) => node.backward === side), box = part("trees").children[side];
    own.length ? drawTree(box, own, search.boards, side) : box.replaceChildren();
    const waiting = own.filter((node) => node.status === "waiting");
    part("frontiers").append(frontierTable(search, side, waiting, ended ? 0 : step));
  }
}

const panels = [...document.querySelectorAll(".search")].map((panel, n) => unpack(searches[n], panel));
const longest = Math.max(...searches.map((search) => search.recorded));
const go = controls(longest + 1, Math.max(120, Math.min(PACE, 60000 / (longest + 1))), (step) => {
  for (const search of panels) draw(search, step);
  element("status").textContent =
    step > longest ? "The end" : step ? `Expansion ${step} of ${longest}` : "Start";
});
addEventListener("click", (event) => {
  const step = event.target.closest?.("[data-step]")?.dataset.step;
  if (step) go(Number(step));
});
addEventListener("resize", () => go(Number(element("seek").value)));
