"use strict";
const element = (id) => document.getElementById(id);

// Lets the buttons, the slider and the keys choose a step from 0 to `last`, which `show` draws.
// Playing takes `pace` milliseconds a step. Returns the function that goes to a step.
function controls(last, pace, show) {
  let at = 0, timer = null;

  function reach(target) {
    show((at = Math.max(0, Math.min(last, target))));
    element("seek").value = at;
    for (const id of ["first", "back"]) element(id).setAttribute("aria-disabled", at === 0);
    for (const id of ["last", "forward"]) element(id).setAttribute("aria-disabled", at === last);
    if (at === last) pause();
  }

  function pause() {
    clearInterval(timer);
    timer = null;
    element("play").textContent = "Play";
  }

  function toggle() {
    if (timer !== null) return pause();
    element("play").textContent = "Pause";
    timer = setInterval(() => reach(at + 1), pace);
    reach(at === last ? 0 : at + 1);
  }

  function go(target) {
    pause();
    reach(target);
  }

  const actions = {
    first: () => go(0), back: () => go(at - 1), play: toggle,
    forward: () => go(at + 1), last: () => go(last),
  };
  const keys = { Home: "first", ArrowLeft: "back", " ": "play", ArrowRight: "forward", End: "last" };
  for (const [id, action] of Object.entries(actions)) element(id).onclick = action;
  element("seek").max = last;
  element("seek").oninput = (event) => go(Number(event.target.value));
  addEventListener("keydown", (event) => {
    if (!(event.key in keys) || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    actions[keys[event.key]]();
  });
  // Firefox clicks the focused button when Space is released, whatever happened on the way down.
  addEventListener("keyup", (event) => event.key === " " && event.preventDefault());
  reach(0);
  return go;
}
