// Without this, each game shows its last shot.
const steppers = [...document.querySelectorAll(".stepper")];

function show(stepper, wanted) {
  const slider = stepper.querySelector("input");
  slider.value = wanted; // which keeps it within the game
  const now = slider.valueAsNumber;
  for (const mark of stepper.querySelectorAll("[data-step]")) {
    mark.classList.toggle("later", Number(mark.dataset.step) > now);
    mark.classList.toggle("latest", Number(mark.dataset.step) === now);
  }
  stepper.querySelector("output").textContent = JSON.parse(stepper.dataset.told)[now];
}

function move(stepper, by) {
  show(stepper, stepper.querySelector("input").valueAsNumber + by);
}

// The pixels of it that are on the screen, or less than 0 by how far away it is.
function inView(stepper) {
  const { top, bottom } = stepper.getBoundingClientRect();
  return Math.min(bottom, innerHeight) - Math.max(top, 0);
}

for (const stepper of steppers) {
  stepper.querySelector("input").addEventListener("input", () => move(stepper, 0));
  for (const button of stepper.querySelectorAll("button")) {
    button.addEventListener("click", () => move(stepper, Number(button.value)));
  }
  stepper.querySelector(".controls").hidden = false;
  move(stepper, 0);
}

// The arrow keys move the game that has the focus while it is in view, or else the nearest.
addEventListener("keydown", (event) => {
  const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (!by || !steppers.length || event.altKey || event.ctrlKey || event.metaKey) return;
  const focused = steppers.find((each) => each.contains(event.target) && inView(each) > 0);
  const nearest = steppers.reduce((best, each) => (inView(each) > inView(best) ? each : best));
  if (event.target.type === "range") event.preventDefault(); // or it would move by itself too
  move(focused ?? nearest, by);
});
