"use strict";

// The page reads well without this script, so each control stays hidden until it works.

function setUpCopying() {
  const announcement = document.getElementById("announcement");
  for (const button of document.querySelectorAll("button.copy")) {
    button.hidden = false;
    button.addEventListener("click", async () => {
      const command = button.previousElementSibling;
      try {
        await navigator.clipboard.writeText(command.textContent);
        button.textContent = "Copied";
      } catch {
        // The browser keeps the clipboard to itself, so the reader copies the selection.
        getSelection().selectAllChildren(command);
        button.textContent = "Selected";
      }
      announcement.textContent = button.textContent + ": " + command.textContent;
      setTimeout(() => (button.textContent = "Copy"), 2000);
    });
  }
}

function setUpFilters(form) {
  const pageSize = 15;
  const more = document.getElementById("more");
  const rows = Array.from(document.getElementById("rows").children, (element) => ({
    element,
    text: element.querySelector("code").textContent.toLowerCase(),
  }));
  let limit = pageSize;

  function matches(row, words) {
    const hasChosen = (name) => !form.elements[name].value || form.elements[name].value === row.element.dataset[name];
    return ["rule", "verdict", "host"].every(hasChosen) && words.every((word) => row.text.includes(word));
  }

  function show() {
    const words = form.elements.text.value.toLowerCase().split(/\s+/);
    let found = 0;
    for (const row of rows) {
      const isMatch = matches(row, words);
      row.element.hidden = !isMatch || found >= limit;
      found += isMatch ? 1 : 0;
    }
    const spell = (number) => number.toLocaleString("en");
    const all = spell(rows.length) + (rows.length === 1 ? " decision" : " decisions");
    document.getElementById("matches").textContent =
      found === rows.length ? `${all}, newest first.` : `Matching: ${spell(found)} of ${all}.`;
    document.getElementById("no-match").hidden = found > 0;
    more.hidden = found <= limit;
    more.textContent = `Show more (${spell(found - limit)} left)`;
  }

  function showFromTheTop() {
    limit = pageSize;
    show();
  }

  form.addEventListener("input", showFromTheTop);
  form.addEventListener("change", showFromTheTop);
  form.addEventListener("submit", (event) => event.preventDefault());
  // The fields are cleared only after this event.
  form.addEventListener("reset", () => setTimeout(showFromTheTop));
  more.addEventListener("click", () => {
    limit *= 4;
    show();
  });
  for (const link of document.querySelectorAll("a[data-rule]")) {
    link.addEventListener("click", () => {
      form.reset();
      form.elements.rule.value = link.dataset.rule;
      showFromTheTop();
    });
  }

  // Paper has no button that shows more.
  let limitOnScreen;
  addEventListener("beforeprint", () => {
    [limitOnScreen, limit] = [limit, Infinity];
    show();
  });
  addEventListener("afterprint", () => {
    limit = limitOnScreen;
    show();
  });

  form.hidden = false;
  show();
}

setUpCopying();
const filters = document.getElementById("filters");
if (filters) {
  setUpFilters(filters);
}
