// A step lists its changes as [cell, tile before, tile after, the cell that the new tile came from].
const PACE = 750, SLIDE = 320; // milliseconds
const { steps, centres, states } = JSON.parse(element("film").textContent);
const tiles = element("tiles").content.firstElementChild.children;
const cells = [...document.querySelectorAll(".board .cell")];
const chips = [...element("moves").children];
const calm = matchMedia("(prefers-reduced-motion: reduce)");
let at = 0;

function slide(cell, origin) {
  const [x, y] = [0, 1].map((axis) => centres[origin][axis] - centres[cell][axis]);
  const start = cell === origin ? { opacity: 0.15 } : { transform: `translate(${x}px, ${y}px)` };
  cells[cell].firstChild?.animate({ ...start, offset: 0 }, { duration: SLIDE, easing: "ease-in-out" });
}

function step(forward, animated) {
  const changes = steps[forward ? at++ : --at];
  for (const [cell, before, after] of changes) {
    const tile = tiles[forward ? after : before];
    cells[cell].replaceChildren(...(tile ? [tile.cloneNode(true)] : []));
  }
  for (const [cell, , , origin] of animated ? changes : []) {
    forward ? slide(cell, origin) : slide(origin, cell);
  }
}

function show(target) {
  const animated = Math.abs(target - at) === 1 && !calm.matches;
  chips[at].removeAttribute("aria-current");
  while (at !== target) step(target > at, animated);
  const done = at === steps.length, chip = chips[at];
  chip.setAttribute("aria-current", "step");
  element("moves").scrollTop = chip.offsetTop - chip.offsetHeight - 9;
  element("state").textContent = states[at];
  element("status").textContent =
    at ? `Move ${at} of ${steps.length}: ${chip.textContent}${done ? " · solved" : ""}` : "Start";
  element("status").classList.toggle("solved", done);
}

const go = controls(steps.length, PACE, show);
chips.forEach((chip, number) => (chip.onclick = () => go(number)));
