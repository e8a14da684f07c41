// Conveniences for questions. Each works without this script, and the server has the last word.

// True, false, or undefined if only the server can tell.
function holds(rule, form) {
  if (rule.typed) return undefined;
  if (rule.field) {
    const picked = new FormData(form).getAll(rule.field);
    const has = (values) => values?.some((value) => picked.includes(value));
    return (has(rule.one_of) ?? true) && !has(rule.none_of);
  }
  if (rule.not) {
    const any = holds({ any: rule.not }, form);
    return any === undefined ? undefined : !any;
  }
  const results = (rule.all ?? rule.any).map((part) => holds(part, form));
  const decisive = !rule.all;
  if (results.includes(decisive)) return decisive;
  return results.includes(undefined) ? undefined : !decisive;
}

function applyRules() {
  for (const question of document.querySelectorAll("[data-when]")) {
    const applies = holds(JSON.parse(question.dataset.when), question.form);
    if (applies !== undefined) question.hidden = question.disabled = !applies;
  }
}

// The line has no name, so it sends nothing. It fills in the box, which stays empty until someone answers.
function connectSlider(slider) {
  const [line, box] = slider.querySelectorAll("input");
  function show() {
    const unset = !/^-?\d+$/.test(box.value.trim());
    slider.classList.toggle("unset", unset);
    line.ariaValueText = unset ? line.dataset.unset : null;
    if (!unset) line.value = box.value.trim();
  }
  function take() {
    box.value = line.value;
    box.dispatchEvent(new Event("input", { bubbles: true }));
  }
  line.addEventListener("input", take);
  line.addEventListener("click", take); // a click on the very middle changes nothing, so it fires no input
  box.addEventListener("input", show);
  line.hidden = false;
  show();
}

function connectGrid(grid) {
  const cells = [...grid.querySelectorAll("input")];
  const width = grid.querySelector(".cells div").children.length;
  const show = () => (grid.querySelector(".picked").textContent = cells.find((cell) => cell.checked)?.ariaLabel ?? "");
  grid.addEventListener("keydown", (event) => {
    const target = cells[cells.indexOf(event.target) + { ArrowUp: -width, ArrowDown: width }[event.key]];
    if (!target) return;
    event.preventDefault();
    target.focus();
    target.click();
  });
  grid.closest("fieldset").addEventListener("input", show);
  show();
}

document.querySelectorAll(".slider").forEach(connectSlider);
document.querySelectorAll(".grid").forEach(connectGrid);
document.addEventListener("input", applyRules);
applyRules();
