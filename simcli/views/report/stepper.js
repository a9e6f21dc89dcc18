// Without this, each game shows its last shot.
for (const stepper of document.querySelectorAll(".stepper")) {
  const slider = stepper.querySelector("input");
  const told = JSON.parse(stepper.dataset.told);
  const show = (wanted) => {
    slider.value = wanted; // which keeps it within the game
    const now = slider.valueAsNumber;
    for (const mark of stepper.querySelectorAll("[data-step]")) {
      mark.classList.toggle("later", Number(mark.dataset.step) > now);
      mark.classList.toggle("latest", Number(mark.dataset.step) === now);
    }
    stepper.querySelector("output").textContent = told[now];
  };
  slider.addEventListener("input", () => show(slider.value));
  for (const button of stepper.querySelectorAll("button")) {
    button.addEventListener("click", () => show(slider.valueAsNumber + Number(button.value)));
  }
  stepper.addEventListener("keydown", (event) => {
    const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (by && event.target !== slider) show(slider.valueAsNumber + by);
  });
  stepper.querySelector(".controls").hidden = false;
  show(slider.value);
}
